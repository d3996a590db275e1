// Loaded before the command, which then signals itself at an exact write. A signal from outside could come too late.
const fs = require('node:fs');
const { basename } = require('node:path');

const { moment, count, signal } = JSON.parse(process.env.KILL);
let left = count;

function reach(side, path) {
  if (new RegExp(moment).test(`${side} ${basename(path)}`) && --left === 0) process.kill(process.pid, signal);
}

const { mkdir, renameSync } = fs;
fs.renameSync = (draft, file) => {
  reach('before', file);
  renameSync(draft, file);
  reach('after', file);
};
// The suite's lock is a folder.
fs.mkdir = (path, ...rest) => {
  const done = rest.pop();
  mkdir(path, ...rest, (error, made) => {
    if (!error) reach('after', path);
    done(error, made);
  });
};
