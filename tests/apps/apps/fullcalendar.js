// FullCalendar, where events are moved and days are chosen by dragging.
import { ref, role } from '../harness/agent.js';
import { page } from '../harness/page.js';

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Diary', 'fullcalendar.js'),
  tasks: {
    'move-event': {
      goal: 'Move the dentist to 19 March.',
      async perform(agent) {
        const month = await agent.snapshot();
        await agent.drag(ref(month, 'Dentist'), ref(month, ']: 19'));
      },
      change(events) {
        events.Dentist[0] = '2031-03-19';
      },
    },

    'new-event': {
      goal: 'Add "Hiking" from 14 to 16 April.',
      async perform(agent) {
        await agent.click(role('button', 'Next Month'));
        await agent.drag('[data-date="2031-04-14"]', '[data-date="2031-04-16"]');
        await agent.call('handle_dialog', { accept: true, promptText: 'Hiking' });
      },
      change(events) {
        events.Hiking = ['2031-04-14', '2031-04-17'];
      },
    },
  },
};
