// AG Grid, which draws only the rows in view and makes an editor for a cell on demand.
import { ref, role } from '../harness/agent.js';
import { page } from '../harness/page.js';

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Stock', 'ag-grid.js'),
  tasks: {
    'edit-far-row': {
      goal: 'Part 431 has moved to Turku, and 12 are left.',
      async perform(agent) {
        await agent.type(role('textbox', 'Part Filter Input'), 'Part 431');
        await agent.waitFor('1430');
        const editor = await agent.doubleClick(role('gridcell', '1430'));
        await agent.type(ref(editor, 'spinbutton'), '12', { submit: true });
        const list = await agent.doubleClick(role('gridcell', 'Porto'));
        await agent.select(ref(list, 'combobox'), 'Turku');
        await agent.press('Enter');
      },
      change(parts) {
        parts['Part 431'] = ['Turku', 12];
      },
    },

    sort: {
      goal: 'Find the part with the most stock.',
      async perform(agent) {
        await agent.click(role('columnheader', 'Stock'));
        await agent.click(role('columnheader', 'Stock'));
        return (await agent.snapshot()).match(/Part \d+/)?.[0];
      },
      answer: 'Part 500',
    },
  },
};
