#!/usr/bin/env node
import { command, createProgram, run } from './program.js';

const program = createProgram();
// Commands, in the order that --help lists them.

const train = command(program, 'train', 'train a model on your own recordings', [
  'hornbook train acoustic corpus.csv --out acoustic.model',
]);

const experiment = command(program, 'experiment', "repeat one of the two papers' studies", [
  'hornbook experiment letters --train train.csv --test test.csv --out study',
]);

void run(program);
