import { Editor } from '@tiptap/core';
import { TableKit } from '@tiptap/extension-table';
import StarterKit from '@tiptap/starter-kit';
import { article } from './article.js';

const editor = new Editor({ element: document.querySelector('main'), extensions: [StarterKit, TableKit], content: article });
window.model = () => ({ html: editor.getHTML() });
