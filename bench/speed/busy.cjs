// Preloaded into a command, this leaves the seconds that its main thread was not idle in busy.txt.
const { writeFileSync } = require('node:fs');

process.on('exit', () => {
  writeFileSync('busy.txt', `${(performance.now() - performance.nodeTiming.idleTime) / 1000}`);
});
