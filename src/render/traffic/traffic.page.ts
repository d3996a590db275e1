import { startPage } from '../html/language.ts';

startPage();
