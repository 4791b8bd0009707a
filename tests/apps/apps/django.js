// Django's admin over the small library in ../django: server-drawn forms, Select2, inline rows and popup windows.
import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { ref, role } from '../harness/agent.js';
import { freeAddress } from '../harness/stage.js';

const authors = ['Ann Leeson', 'Ann Lee', 'Bo Chen', 'Carmen Ruiz', 'Dev Patel'];
const rows = (model, list) => list.map((fields, index) => ({ model: `library.${model}`, pk: index + 1, fields }));
const named = names => names.map(name => ({ name }));
const books = Array.from({ length: 150 }, (_, i) => ({ name: `Volume ${i + 1}`, author: (i % authors.length) + 1 }));
const seed = [...rows('author', named(authors)), ...rows('subject', named(['Art', 'Botany', 'Travel'])), ...rows('book', books)];

async function start(stage) {
  cpSync(new URL('../django', import.meta.url), stage.folder, { recursive: true });
  const admin = args => ['-m', 'django', ...args, '--settings=settings'];
  const manage = (...args) => stage.run('python', admin(args));
  const password = randomUUID();
  await manage('migrate', '--run-syncdb');
  await manage('loaddata', stage.write('seed.json', JSON.stringify(seed)));
  await manage('shell', '--command', `User.objects.create_superuser('librarian', password='${password}')`);
  stage.write('workspace/chapter.txt', 'It rained on the first day.\n');
  const { port, url } = await freeAddress();
  await stage.start(url, 'python', admin(['runserver', '--noreload', `127.0.0.1:${port}`]));

  async function data() {
    const tables = { author: {}, subject: {}, book: {}, copy: {} };
    for (const { model, pk, fields } of JSON.parse(await manage('dumpdata', 'library'))) tables[model.split('.')[1]][pk] = fields;
    const uploads = existsSync(stage.path('media')) ? readdirSync(stage.path('media')) : [];
    return { ...tables, uploads: uploads.map(name => stage.read(`media/${name}`)) };
  }
  return { url, password, data };
}

async function openBooks(agent, { password }) {
  const form = await agent.snapshot();
  await agent.type(ref(form, 'textbox "Username'), 'librarian');
  const home = await agent.type(ref(form, '"Password'), password, { submit: true });
  return agent.click(ref(home, 'link "Books"'));
}

const blurb = 'She said "go"; we went.\n  Second line, indented.';

/** @type {import('../harness/task.js').Application} */
export default {
  needs: { from: 'conda', packages: ['django=6.0.3', 'python=3.14.8'] },
  start,
  tasks: {
    'new-book': {
      goal: 'Add Wet Roads by Ann Lee: a hardback on Travel, not lendable, with a blurb, a sample and a copy on shelf B2.',
      async perform(agent, site) {
        const form = await agent.click(ref(await openBooks(agent, site), 'link "Add book"'));
        await agent.fillForm(
          ['textbox', ref(form, 'textbox "Name'), 'Wet Roads'],
          ['combobox', ref(form, 'combobox "Binding'), 'Hardback'],
          ['checkbox', ref(form, 'checkbox "Lendable'), 'false'],
          ['textbox', ref(form, 'textbox "Blurb'), blurb],
        );
        // Select2's box is not tied to its label, so it is found by its place.
        await agent.select(ref(form.slice(form.indexOf('Author:')), 'combobox'), 'Ann Lee');
        await agent.select(ref(form, 'listbox "Available subjects'), 'Travel');
        await agent.click(ref(form, 'Choose selected subjects'));
        await agent.command(`upload ${ref(form, '"Sample')} chapter.txt`);
        const row = await agent.click(ref(form, 'Add another Copy'));
        await agent.type(ref(row, 'textbox'), 'B2');
        await agent.click(role('button', 'Save'));
      },
      change(data) {
        const text = { name: 'Wet Roads', blurb: blurb.replace('\n', '\r\n'), sample: 'chapter.txt' };
        data.book[151] = { ...text, author: 2, binding: 'hard', subjects: [3], lendable: false };
        data.copy[1] = { book: 151, shelf: 'B2' };
        data.uploads.push('It rained on the first day.\n');
      },
    },

    'author-popup': {
      goal: 'Volume 120 is by Eve Okafor, who is not listed yet. Add her from the book’s own form.',
      async perform(agent, site) {
        await openBooks(agent, site);
        await agent.type(`getByRole('textbox', { name: 'Search' })`, '120', { submit: true });
        await agent.click(role('link', 'Volume 120'));
        await agent.click(role('link', 'Add another author'));
        await agent.call('tabs', { action: 'select', index: 2 });
        await agent.type(role('textbox', 'Name:'), 'Eve Okafor', { submit: true });
        await agent.call('tabs', { action: 'select', index: 1 });
        await agent.waitFor('Eve Okafor');
        await agent.click(role('button', 'Save'));
      },
      change(data) {
        data.author[6] = { name: 'Eve Okafor' };
        data.book[120].author = 6;
      },
    },

    'bulk-delete': {
      goal: 'Delete Volume 14 and Volume 141, and none of the others with a like name.',
      async perform(agent, site) {
        await openBooks(agent, site);
        const list = await agent.type(`getByRole('textbox', { name: 'Search' })`, '14', { submit: true });
        await agent.click(ref(list, '- Volume 14"'));
        await agent.click(ref(list, '- Volume 141"'));
        await agent.select(ref(list, 'combobox "Action'), 'Delete selected books');
        const question = await agent.click(role('button', 'Run'));
        await agent.click(ref(question, 'button "Yes'));
      },
      change(data) {
        delete data.book[14];
        delete data.book[141];
      },
    },
  },
};
