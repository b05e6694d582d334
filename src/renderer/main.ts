import '@fontsource-variable/inter/index.css';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import AppWindow from './app/AppWindow.vue';

createApp(AppWindow).use(createPinia()).mount('#app');
