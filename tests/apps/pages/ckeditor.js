import { Bold, ClassicEditor, Essentials, Heading, Link, List, Paragraph, Table } from 'ckeditor5';
import 'ckeditor5/ckeditor5.css';
import { article } from './article.js';

ClassicEditor.create({
  attachTo: document.querySelector('main'),
  root: { initialData: article },
  licenseKey: 'GPL',
  plugins: [Essentials, Paragraph, Heading, Bold, Link, List, Table],
  toolbar: ['heading', 'bold', 'link', 'bulletedList', 'insertTable'],
}).then(editor => {
  window.model = () => ({ html: editor.getData({ skipListItemIds: true }) });
});
