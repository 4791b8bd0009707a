// The pdf.js viewer, which parses in a Web Worker and draws only the pages in view.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import express from 'express';
import { PDFDocument, PDFName } from 'pdf-lib';
import { ref, role } from '../harness/agent.js';

async function lease() {
  const pdf = await PDFDocument.create();
  const pages = Array.from({ length: 20 }, () => pdf.addPage());
  for (const [index, page] of pages.entries()) page.drawText(`Lease, clause ${index + 1}`, { x: 60, y: 780 });
  pages[16].drawText('The deposit is 2140 crowns.', { x: 60, y: 730 });
  const form = pdf.getForm();
  for (const [index, [name, value]] of Object.entries({ landlord: 'Olga Berg', tenant: 'nobody yet' }).entries()) {
    const field = form.createTextField(name);
    field.setText(value);
    field.addToPage(pages[0], { x: 60, y: 700 - 50 * index, height: 24 });
  }
  return pdf.save();
}

async function fieldsOf(path) {
  const fields = (await PDFDocument.load(readFileSync(path))).getForm().getFields();
  // pdf.js saves a new value on the field's widget, where it overrides the field's own.
  const value = field => field.acroField.getWidgets()[0].dict.lookup(PDFName.of('V'))?.decodeText() ?? field.getText();
  return Object.fromEntries(fields.map(field => [field.getName(), value(field)]));
}

async function start(stage) {
  stage.write('www/lease.pdf', await lease());
  const viewer = express.static(join(stage.installed, 'usr/share/javascript'));
  const origin = await stage.serve(express().use(viewer, express.static(stage.path('www'))));
  const data = async () => ({ saved: await Promise.all(stage.downloads().map(fieldsOf)) });
  return { url: `${origin}/pdf/web/viewer.html?file=/lease.pdf`, data };
}

/** @type {import('../harness/task.js').Application} */
export default {
  needs: { from: 'debian', packages: ['libjs-pdf=2.14.305*', 'pdf.js-common=2.14.305*'] },
  start,
  tasks: {
    search: {
      goal: 'Find how large the deposit is; it is far down the lease.',
      async perform(agent) {
        await agent.waitFor('Lease, clause 1');
        const bar = await agent.click(role('button', 'Find'));
        await agent.type(ref(bar, 'textbox "Find'), 'deposit', { submit: true });
        await agent.waitFor('crowns');
        return (await agent.find('crowns')).match(/(\d+) crowns/)?.[1];
      },
      answer: '2140',
    },

    'fill-form': {
      goal: 'Put Ivo Marsh down as the tenant, and download the lease.',
      async perform(agent) {
        await agent.waitFor('Lease, clause 1');
        await agent.type(ref(await agent.snapshot(), 'nobody yet'), 'Ivo Marsh');
        await agent.click(role('button', 'Download'));
        await agent.command('downloads wait');
      },
      change(data) {
        data.saved.push({ landlord: 'Olga Berg', tenant: 'Ivo Marsh' });
      },
    },
  },
};
