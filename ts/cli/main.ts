#!/usr/bin/env node
import type * as Commands from './commands.js';
import { createProgram, run } from './program.js';
import { addVerify } from './verify.js';

const program = createProgram();
addVerify(program);
// Loading the other commands would take `verify` longer than its own work does.
if (process.argv[2] !== 'verify') {
  const { addCommands }: typeof Commands = require('./commands.js');
  addCommands(program);
}

void run(program);
