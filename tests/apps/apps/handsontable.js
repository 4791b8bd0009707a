// Handsontable, a spreadsheet that takes its keys through a hidden field.
import { role, text } from '../harness/agent.js';
import { page } from '../harness/page.js';

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Pantry', 'handsontable.js'),
  tasks: {
    'type-and-paste': {
      goal: 'There are 9 litres of milk. Then paste two new rows below Salt.',
      async perform(agent) {
        await agent.click(role('gridcell', '6'));
        await agent.command('type 9; key Enter');
        await agent.click(role('gridcell', 'Salt'));
        await agent.command(String.raw`key ArrowDown; paste Eggs\t2\tbox\nRice\t5\tkg`);
      },
      change(rows) {
        rows[1][1] = 9;
        rows.splice(3, 1, ['Eggs', 2, 'box'], ['Rice', 5, 'kg']);
      },
    },

    'remove-row': {
      goal: 'Remove the row for milk with the context menu.',
      async perform(agent) {
        await agent.click(role('gridcell', 'Milk'), { button: 'right' });
        await agent.click(text('Remove row'));
      },
      change(rows) {
        rows.splice(1, 1);
      },
    },
  },
};
