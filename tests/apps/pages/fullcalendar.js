import { Calendar } from 'fullcalendar';
import dayGrid from 'fullcalendar/daygrid';
import interaction from 'fullcalendar/interaction';
import classic from 'fullcalendar/themes/classic';
import 'fullcalendar/skeleton.css';
import 'fullcalendar/themes/classic/theme.css';
import 'fullcalendar/themes/classic/palette.css';

const calendar = new Calendar(document.querySelector('main'), {
  plugins: [dayGrid, interaction, classic],
  headerToolbar: { start: 'title', end: 'prev,next' },
  initialDate: '2031-03-01',
  height: 700,
  editable: true,
  selectable: true,
  events: [
    { title: 'Dentist', start: '2031-03-04' },
    { title: 'Choir', start: '2031-03-13' },
  ],
  select({ startStr, endStr }) {
    const title = prompt('Title of the event');
    if (title) calendar.addEvent({ title, start: startStr, end: endStr });
  },
});
calendar.render();
window.model = () => Object.fromEntries(calendar.getEvents().map(({ title, startStr, endStr }) => [title, [startStr, endStr]]));
