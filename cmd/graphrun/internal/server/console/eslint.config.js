import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig({ ignores: ['static', 'src/schema.ts'] }, js.configs.recommended, typescript.configs.recommended);
