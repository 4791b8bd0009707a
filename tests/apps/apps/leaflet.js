// A Leaflet map: markers to drag, a control that opens on hover, and animated zoom.
import { ref, role } from '../harness/agent.js';
import { page } from '../harness/page.js';

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Fleet', 'leaflet.js'),
  tasks: {
    'drag-marker': {
      goal: 'Move the van to the east depot.',
      perform: agent => agent.drag(role('button', 'Van'), role('button', 'East depot')),
      change(map) {
        map.vanAt = 'East depot';
      },
    },

    'read-popup': {
      goal: 'Show the chargers, zoom in once, and find how many plugs are free.',
      async perform(agent) {
        const layers = await agent.call('hover', { target: role('button', 'Layers') });
        await agent.click(ref(layers, 'checkbox "Chargers'));
        await agent.click(role('button', 'Zoom in'));
        return (await agent.click(role('button', 'Charger'))).match(/(\d+) plugs free/)?.[1];
      },
      change(map) {
        Object.assign(map, { chargers: true, zoom: 13 });
      },
      answer: '4',
    },
  },
};
