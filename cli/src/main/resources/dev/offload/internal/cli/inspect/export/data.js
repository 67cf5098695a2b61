// The run's data, unpacked, and how its figures are written. Times are nanoseconds.

const byId = id => document.getElementById(id);
const run = JSON.parse(byId('data').textContent);

const METHOD_COLORS = ['#4c86c6', '#54ab8f', '#9a80c9', '#58b5d1', '#8fae4f', '#c58bb2', '#3d5f9e', '#a8957b'];
const OTHER_METHODS = '#8793a3';
const TROUBLE = {
  lost: {color: '#cf2f36', title: 'lost with its rank'},
  failed: {color: '#6e1730', title: 'failed'},
  stopped: {color: '#a9afb9', title: 'stopped'},
  again: {color: '#f0a22e', title: 'run again'},
};
const EVENTS = {
  loss: {color: '#cf2f36', sign: '×', title: 'rank lost'},
  migration: {color: '#7a3fc4', sign: '◆', title: 'migration'},
  resize: {color: '#12805c', sign: '▼', title: 'resize'},
  restart: {color: '#1c2430', sign: '►', title: 'host restart'},
  checkpoint: {color: '#66707f', sign: '■', title: 'checkpoint'},
};

run.methods.sort((a, b) => b.time - a.time);
run.events.sort((a, b) => a.at - b.at);
const colorOfMethod = new Map(run.methods.map((method, i) => [method.name, METHOD_COLORS[i] ?? OTHER_METHODS]));

for (const kind of run.kinds) {
  kind.trouble = TROUBLE[kind.ending] ?? (kind.repeats ? TROUBLE.again : null);
  kind.color = kind.trouble?.color ?? colorOfMethod.get(kind.method);
}
for (const lane of run.lanes) {
  lane.tracks = lane.tracks.map(unpack);
}

// busy[i] is the time of all spans before i. `troubled` lists those that must show however far the view is zoomed out.
function unpack({spans, labels}) {
  const count = spans.length / 4;
  const [starts, ends, tasks, busy] = [count, count, count, count + 1].map(length => new Float64Array(length));
  const kinds = new Uint32Array(count);
  const troubled = [];
  for (let i = 0; i < count; i++) {
    starts[i] = (ends[i - 1] ?? 0) + spans[4 * i];
    ends[i] = starts[i] + spans[4 * i + 1];
    busy[i + 1] = busy[i] + spans[4 * i + 1];
    tasks[i] = (tasks[i - 1] ?? 0) + spans[4 * i + 2];
    kinds[i] = spans[4 * i + 3];
    if (run.kinds[kinds[i]].trouble) troubled.push(i);
  }
  return {count, starts, ends, tasks, busy, kinds, labels, troubled};
}

// The first index below count that passes the test, or count. All later ones must pass too.
function firstIndex(count, passes) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle; else low = middle + 1;
  }
  return low;
}

const formatCount = count => count.toLocaleString('en-US');

function formatTime(nanos) {
  const units = [[3600e9, 'h'], [60e9, 'min'], [1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];
  const [size, unit] = units.find(([least]) => nanos >= least) ?? [1, 's'];
  return `${Number((nanos / size).toPrecision(3))} ${unit}`;
}

// A point on the axis, with the digits that tell it from one a step away.
function formatMoment(nanos, step) {
  const digits = Math.min(9, Math.max(0, Math.ceil(-Math.log10(step / 1e9) - 1e-9)));
  const seconds = (nanos / 1e9).toFixed(digits);
  if (run.length < 120e9) return `${seconds} s`;
  const [whole, fraction] = seconds.split('.');
  const two = number => String(Math.floor(number) % 60).padStart(2, '0');
  return `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}${fraction ? `.${fraction}` : ''}`;
}

function formatBytes(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${'KMGT'[power - 1]}iB`;
}
