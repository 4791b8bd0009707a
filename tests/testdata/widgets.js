// Real widgets from npm, bundled by widgets_test.go.
import { basicSetup, EditorView } from 'codemirror';
import Quill from 'quill';
import { createElement, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Sortable from 'sortablejs';
import TomSelect from 'tom-select';
import 'quill/dist/quill.core.css';
import 'tom-select/dist/css/tom-select.css';

const byId = id => document.getElementById(id);

function Shout() {
  const [value, setValue] = useState('');
  const onChange = event => setValue(event.target.value);
  return [createElement('input', { key: 1, 'aria-label': 'Controlled', value, onChange }), `State: ${value}`];
}

createRoot(byId('react')).render(createElement(Shout));
window.code = new EditorView({ doc: 'old line\n'.repeat(2000), extensions: [basicSetup], parent: byId('code') });
window.quill = new Quill(byId('quill'));
new TomSelect(byId('fruit'), { onChange: value => report(`fruit ${value}`) });
Sortable.create(byId('order'), { forceFallback: true, onEnd: () => report(`order ${byId('order').textContent}`) });
