#!/usr/bin/env node
import module from 'node:module';

// From Node 22.1. It covers only the files that are loaded after the call, so this one holds nothing else.
if ('enableCompileCache' in module && typeof module.enableCompileCache === 'function') module.enableCompileCache();

import('./main.ts');
