// An Ant Design form: drawn lists that share labels with each other and with a menu, a date picker and code boxes.
import assert from 'node:assert/strict';
import { Refusal, ref, role } from '../harness/agent.js';
import { page } from '../harness/page.js';

const untouched = { name: 'Old name', from: 'Chad', to: 'Chad', extras: ['Meals'], seats: 1, cabin: 'Economy', insured: false };

/** @type {import('../harness/task.js').Application} */
export default {
  start: page('Booking', 'antd.jsx'),
  tasks: {
    'fill-form': {
      goal: 'Book three insured business seats for Ines Faro on 9 March 2031.',
      async perform(agent) {
        const form = await agent.snapshot();
        await agent.fillForm(
          ['textbox', ref(form, 'textbox "Name'), 'Ines Faro'],
          ['textbox', ref(form, 'spinbutton "Seats'), '3'],
          ['radio', ref(form, 'radio "Business'), 'true'],
          ['checkbox', ref(form, 'switch "Insured'), 'true'],
        );
        await agent.click(ref(form, 'textbox "Day'));
        const month = await agent.type(ref(form, 'textbox "Day'), '2031-03-09');
        await agent.click(ref(month, 'cell "2031-03-09'));
        await agent.click(role('button', 'Book'));
      },
      change({ bookings }) {
        bookings.push({ ...untouched, name: 'Ines Faro', seats: 3, cabin: 'Business', insured: true, day: '2031-03-09' });
      },
    },

    lists: {
      goal: 'Book from Mali to Guinea, with luggage as well as meals.',
      async perform(agent) {
        const form = await agent.snapshot();
        await agent.select(ref(form, 'combobox "From'), 'Mali');
        await agent.select(ref(form, 'combobox "To'), 'Guinea');
        await agent.select(ref(form, 'combobox "Extras'), 'Meals', 'Luggage');
        await agent.click(role('button', 'Book'));
      },
      change({ bookings }) {
        bookings.push({ ...untouched, from: 'Mali', to: 'Guinea', extras: ['Meals', 'Luggage'] });
      },
    },

    'missing-option': {
      goal: 'Book to Niger if it is offered, and otherwise leave the destination. Only Nigeria is, and a menu has Niger.',
      async perform(agent) {
        await assert.rejects(agent.select(ref(await agent.snapshot(), 'combobox "To'), 'Niger'), Refusal);
        await agent.click(role('button', 'Book'));
      },
      change({ bookings }) {
        bookings.push(untouched);
      },
    },

    'one-time-code': {
      goal: 'Enter the code 480913 in its six boxes, and book.',
      async perform(agent) {
        await agent.type(role('textbox', 'Character 1 of 6'), '480913');
        await agent.click(role('button', 'Book'));
      },
      change({ bookings }) {
        bookings.push({ ...untouched, code: '480913' });
      },
    },
  },
};
