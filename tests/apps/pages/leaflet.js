import * as L from 'leaflet';
import iconUrl from 'leaflet/dist/images/marker-icon.png';
import 'leaflet/dist/leaflet.css';

const main = document.querySelector('main');
main.style.height = '600px';
const map = L.map(main).setView([60, 10], 12);

// Tiles are drawn here, so that the map needs no server.
const Tiles = L.GridLayer.extend({
  createTile: ({ x, y }) =>
    Object.assign(document.createElement('div'), { style: `background: ${(x + y) % 2 ? '#cdc' : '#ded'}` }),
});
new Tiles().addTo(map);

const icon = L.icon({ iconUrl, iconSize: [25, 41], iconAnchor: [12, 41] });
const pin = (name, place, options) => L.marker(place, { icon, alt: name, ...options });
const van = pin('Van', [60.02, 9.9], { draggable: true }).addTo(map);
const depots = [pin('East depot', [60, 10.1]).addTo(map), pin('South depot', [59.97, 10]).addTo(map)];
const chargers = L.layerGroup([pin('Charger', [60.01, 10.02]).bindPopup('4 plugs free')]);
L.control.layers({}, { Chargers: chargers }).addTo(map);

window.model = () => ({
  zoom: map.getZoom(),
  chargers: map.hasLayer(chargers),
  vanAt: depots.find(depot => depot.getLatLng().distanceTo(van.getLatLng()) < 200)?.options.alt ?? 'the road',
});
