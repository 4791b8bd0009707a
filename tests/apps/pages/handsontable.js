import Handsontable from 'handsontable';

const sheet = new Handsontable(document.querySelector('main'), {
  licenseKey: 'non-commercial-and-evaluation',
  data: [
    ['Flour', 4, 'kg'],
    ['Milk', 6, 'litre'],
    ['Salt', 1, 'kg'],
    [null, null, null],
  ],
  colHeaders: ['Item', 'Amount', 'Unit'],
  columns: [{ type: 'text' }, { type: 'numeric' }, { type: 'dropdown', source: ['kg', 'litre', 'box'] }],
  rowHeaders: true,
  contextMenu: true,
  height: 400,
});
window.model = () => sheet.getData();
