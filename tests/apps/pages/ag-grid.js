import { AllCommunityModule, createGrid } from 'ag-grid-community';

const depots = ['Leeds', 'Porto', 'Turku'];
const rowData = Array.from({ length: 500 }, (_, i) => ({ part: `Part ${i + 1}`, depot: depots[i % 3], stock: 1000 + i }));
const main = document.querySelector('main');
main.style.height = '600px';
const grid = createGrid(
  main,
  {
    rowData,
    columnDefs: [
      { field: 'part', filter: true, floatingFilter: true },
      { field: 'depot', editable: true, cellEditor: 'agSelectCellEditor', cellEditorParams: { values: depots } },
      { field: 'stock', editable: true },
    ],
  },
  { modules: [AllCommunityModule] },
);

window.model = () => {
  const parts = {};
  grid.forEachNode(({ data }) => {
    parts[data.part] = [data.depot, data.stock];
  });
  return parts;
};
