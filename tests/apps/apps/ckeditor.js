// CKEditor 5, where each table cell is an editable of its own inside the document's.
import { role, text } from '../harness/agent.js';
import { page } from '../harness/page.js';

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Article', 'ckeditor.js'),
  tasks: {
    'edit-block': {
      goal: 'Reword the paragraph about tickets, and keep the rest.',
      perform: agent => agent.type(text('Tickets are sold on board.'), 'Buy tickets at the kiosk.'),
      change(data) {
        data.html = data.html.replace('Tickets are sold on board.', 'Buy tickets at the kiosk.');
      },
    },

    'edit-cell': {
      goal: 'The Island ferry now leaves at 08:45. Change that cell alone.',
      perform: agent => agent.type(role('cell', '08:15'), '08:45'),
      change(data) {
        data.html = data.html.replace('08:15', '08:45');
      },
    },

    'add-heading': {
      goal: 'Add the heading "Winter" at the end.',
      async perform(agent) {
        await agent.click(text('Ask the crew.'));
        await agent.command('key End; key Enter; type Winter');
        await agent.click(role('button', 'Paragraph, Heading'));
        await agent.click(role('menuitemradio', 'Heading 2'));
      },
      change(data) {
        data.html += '<h3>Winter</h3>';
      },
    },
  },
};
