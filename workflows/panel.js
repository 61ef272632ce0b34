export const meta = {
  name: 'panel',
  description: 'Does the tasks of a started Referee review, each in an isolated agent',
}

// Referee decides what is asked and when the review ends. This script only carries its tasks.

// Referee ends a task after three bad answers, but cannot count an agent that wrote nothing.
const MOST_TRIES = 3

const NEXT = {
  type: 'object',
  required: ['done', 'tasks'],
  properties: {
    done: { type: 'boolean' },
    error: { type: 'string' },
    tasks: {
      type: 'array',
      items: {
        type: 'object',
        required: ['id', 'prompt'],
        properties: { id: { type: 'string' }, prompt: { type: 'string' } },
      },
    },
  },
}

// The skill's grant matches the command's text, so only a word that needs quotes gets them.
const quoted = word => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

const { launcher, paper, options = [] } = (typeof args === 'string' ? JSON.parse(args) : args) ?? {}
if (!launcher || !paper) {
  return { done: false, error: 'Start this workflow through /referee:review-paper.' }
}

const panel = (verb, ...rest) =>
  ['python3', launcher, 'panel', verb, paper, ...rest, ...options].map(quoted).join(' ')

const tries = new Map()
const triesOf = task => tries.get(task.id) ?? 0
let abandoned = []

while (true) {
  const commands = [...abandoned.map(task => panel('fail', task.id)), panel('next', '--json')]
  const next = await agent(`Run:\n${commands.join('\n')}`, {
    agentType: 'referee:courier',
    label: 'next tasks',
    schema: NEXT,
  })
  if (next?.done && !next.error) return { done: true }
  if (!next?.tasks.length || next.tasks.some(task => triesOf(task) > MOST_TRIES)) {
    return { done: false, error: next?.error || 'The courier brought no new task.' }
  }

  for (const task of next.tasks) tries.set(task.id, triesOf(task) + 1)
  abandoned = next.tasks.filter(task => triesOf(task) > MOST_TRIES)
  const open = next.tasks.filter(task => !abandoned.includes(task))
  log(`Tasks: ${open.map(task => task.id).join(', ')}`)
  await parallel(
    open.map(task => () =>
      agent(`Do the task in ${task.prompt}`, { agentType: 'referee:panelist', label: task.id }),
    ),
  )
}
