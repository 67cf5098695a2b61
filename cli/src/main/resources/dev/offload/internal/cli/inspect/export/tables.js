// All but the timeline. Text reaches the page only through append(), which never reads it as markup.

const MOST_EVENT_ROWS = 1000;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

const swatch = color => styled(element('span', 'swatch'), {background: color});
const sign = look => styled(element('span', 'sign', look.sign), {color: look.color});
const bar = (share, color) => styled(element('div', 'bar'), {width: `${100 * (share || 0)}%`, background: color});
const sumOf = numbers => numbers.reduce((sum, number) => sum + number, 0);

function addRow(table, tag, ...cells) {
  return byId(table).appendChild(element('tr', '', ...cells.map(cell => element(tag, '', ...[cell].flat()))));
}

function showHeading() {
  document.title = `${run.folder} – Offload report`;
  byId('folder').append(run.folder);
  byId('state').append(run.state);
  byId('state').classList.toggle('well', run.well);
  const note = (text, className) => byId('notes').append(element('p', className, text));
  if (run.cut) note('The report begins at the last checkpoint of main, which freed the earlier records.');
  if (run.skipsPauses) note('The timeline leaves out pauses of over a minute in which no host ran.');
  for (const damage of run.damage) note(`The journal is damaged: ${damage}`, 'bad');

  const states = Object.entries(run.tasks).filter(([state, count]) => count > 0 || state === 'done');
  const figures = [
    ['Elapsed', formatTime(run.elapsed)],
    ...states.map(([state, count]) => [`Tasks ${state}`, formatCount(count)]),
    ['Ranks used', formatCount(run.lanes.length)],
    ['Ranks lost', formatCount(run.events.filter(event => event.kind === 'loss').length)],
    ['Replays', formatCount(run.replays)],
    ['Time wasted', formatTime(sumOf(run.methods.map(method => method.wasted)))],
    ['Host starts', formatCount(run.hostStarts)],
  ];
  for (const [title, figure] of figures) {
    byId('figures').append(element('div', '', element('dt', '', title), element('dd', '', figure)));
  }
}

function showLegend() {
  const add = (...content) => byId('legend').append(element('li', '', ...content));
  METHOD_COLORS.forEach((color, i) => {
    if (run.methods[i]) add(swatch(color), run.methods[i].name);
  });
  if (run.methods.length > METHOD_COLORS.length) add(swatch(OTHER_METHODS), 'other methods');
  for (const look of Object.values(TROUBLE)) {
    if (run.kinds.some(kind => kind.trouble === look)) add(swatch(look.color), look.title);
  }
  if (run.kinds.some(kind => kind.gang > 1)) add(sign({sign: '═'}), 'member of a gang');
  if (run.lanes.some(lane => lane.tracks.length > 1)) add(sign({sign: '▁'}), 'task that calls tasks');
  for (const [kind, look] of Object.entries(EVENTS)) {
    if (run.events.some(event => event.kind === kind)) add(sign(look), look.title);
  }
}

function showMethods() {
  const all = sumOf(run.methods.map(method => method.time));
  addRow('methods', 'th', 'Method', 'Tasks', 'Failed', 'Time on ranks', '', 'Of it wasted', 'Mean if done', 'Longest', 'Sent', 'Results');
  for (const method of run.methods) {
    const color = colorOfMethod.get(method.name);
    addRow('methods', 'td', [swatch(color), method.name], formatCount(method.tasks), formatCount(method.failed),
        formatTime(method.time), bar(method.time / all, color),
        ...[method.wasted, method.mean, method.longest].map(formatTime), ...[method.sent, method.results].map(formatBytes));
  }
}

function showTraffic() {
  const most = Math.max(...run.traffic.map(([, bytes]) => bytes));
  for (const [title, bytes] of run.traffic) {
    addRow('traffic', 'td', title, formatBytes(bytes), bar(bytes / most, OTHER_METHODS));
  }
}

function showStores() {
  byId('store-use').hidden = run.stores.length === 0;
  addRow('stores', 'th', 'Node', 'Budget', 'Most in memory', '', 'Most spilled', 'From other nodes', 'To the folder', 'From the folder', 'Lost');
  for (const store of run.stores) {
    addRow('stores', 'td', store.node, formatBytes(store.budget), formatBytes(store.memory), bar(store.memory / store.budget, OTHER_METHODS),
        ...[store.spilled, store.fetched, store.written, store.loaded].map(formatBytes), formatCount(store.losses));
  }
}

function showEvents() {
  for (const event of run.events.slice(0, MOST_EVENT_ROWS)) {
    const look = EVENTS[event.kind] ?? {sign: '·'};
    const row = addRow('events', 'td', [sign(look), event.text], formatMoment(event.at, 1e6));
    row.title = new Date(event.clock).toLocaleString();
    row.addEventListener('click', () => zoomTo(event.at));
  }
  const more = run.events.length - MOST_EVENT_ROWS;
  if (more > 0) addRow('events', 'td', `and ${formatCount(more)} more, on the timeline`, '');
}

function showFailures() {
  const add = made => byId('failures').appendChild(made);
  const tasks = count => `${formatCount(count)} ${count === 1 ? 'task' : 'tasks'}`;
  run.failures.forEach((kind, i) => {
    const details = add(element('details', '', element('summary', '', element('b', '', tasks(kind.count)), kind.tasks[0])));
    details.open = i < 3;
    if (kind.stack) details.append(element('pre', '', kind.stack));
    if (kind.count > 1) details.append(element('pre', '', kind.tasks.join('\n') + (kind.count > kind.tasks.length ? '\n…' : '')));
  });
  const unlisted = run.tasks.failed - sumOf(run.failures.map(kind => kind.count));
  if (unlisted > 0) add(element('p', '', `${tasks(unlisted)} failed in other ways: offload journal lists them.`));
  if (run.tasks.failed === 0) add(element('div', '', 'No task has failed.'));
}

showHeading();
showLegend();
showMethods();
showTraffic();
showStores();
showEvents();
showFailures();
