import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';

const page = (script: string) => `<!doctype html><div id="root"></div><script type="module" src="/${script}"></script>`;

/** Small apps, as their files. Tests name their lines by number. */
export const PROJECTS = {
  react: {
    'index.html': page('main.jsx'),
    'main.jsx': `import { Component, memo } from 'react';
import { createPortal } from 'react-dom';
import { createRoot } from 'react-dom/client';
import styles from './add.module.css';
const Add = memo(function Add({ onAdd }) {
  return <button className={styles.add} onClick={onAdd}>Add</button>;
});
class App extends Component {
  add() { this.setState({}); }
  render() {
    return (
      <section onKeyDown={() => this.add()}>
        {createPortal(<Add onAdd={this.add.bind(this)} />, document.body)}
      </section>
    );
  }
}
createRoot(document.getElementById('root')).render(<App />);`,
    'add.module.css': `.add {
  order: 1;
  padding-top: 1px;
  padding-right: 2px;
  padding-bottom: 1px;
  padding-left: 2px;
}
@media (min-width: 100px) { .add {
  order: 2;
} }`,
  },
  vue: {
    'index.html': page('main.js'),
    'main.js': `import { createApp } from 'vue';
import App from './App.vue';
createApp(App).mount('#root');`,
    'App.vue': `<script setup>
import Row from './Row.vue';
let count = 0;
</script>
<template>
  <Row>
    <button @click="count++">Slotted</button>
  </Row>
</template>`,
    'Row.vue': `<script setup>
function add() {
  return 1;
}
</script>
<template>
  <p>
    <button class="remove">Remove</button>
    <button class="add" @click.prevent="add">Add</button>
    <slot />
  </p>
</template>
<style scoped>
.add {
  order: 2;
}
</style>`,
  },
  svelte: {
    'index.html': page('main.js'),
    'main.js': `import { mount } from 'svelte';
import App from './App.svelte';
mount(App, { target: document.getElementById('root') });`,
    'App.svelte': `<script>
  import Row from './Row.svelte';
</script>
{#each [1] as each}
  <Row />
{/each}`,
    'Row.svelte': `<script>
  let count = $state(0);
  function add() {
    count++;
  }
  const hover = () => count--;
</script>
<button class="add" onclick={add} onmouseenter={hover}>Add</button> {count}
<style>
  .add {
    order: 2;
  }
</style>`,
  },
};

export async function linkPackages(folder: string, from: string) {
  await mkdir(join(folder, 'node_modules'));
  for (const name of ['react', 'react-dom', 'vue', 'svelte']) {
    await symlink(join(from, name), join(folder, 'node_modules', name));
  }
}
