// Tiptap on ProseMirror, where the whole document, tables too, is one editable.
import { role, text } from '../harness/agent.js';
import { page } from '../harness/page.js';

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Article', 'tiptap.js'),
  tasks: {
    'edit-block-and-cell': {
      goal: 'Reword one item of the list and one departure, and keep the rest.',
      async perform(agent) {
        await agent.type(text('No bicycles'), 'Bicycles go free');
        await agent.type(role('cell', '09:40'), '10:05');
      },
      change(data) {
        data.html = data.html.replace('No bicycles', 'Bicycles go free').replace('09:40', '10:05');
      },
    },

    'extend-block': {
      goal: 'Add a sentence to the paragraph about tickets.',
      perform: agent => agent.type(text('Tickets are sold on board.'), ' Cards only.', { slowly: true }),
      change(data) {
        data.html = data.html.replace('on board.', 'on board. Cards only.');
      },
    },
  },
};
