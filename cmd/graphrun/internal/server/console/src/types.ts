// What the API sends, as far as the console reads it. /openapi.json has the whole.

export type Status = 'queued' | 'running' | 'paused' | 'needs_human_review' | 'passed' | 'failed' | 'cancelled';

export interface Question {
  kind: 'approve' | 'repeat' | 'tell';
  text: string;
  key?: string;
  url?: string;
  element?: string;
  dialog?: string;
  request?: string;
  form?: { name: string; value: string; hidden?: boolean }[];
  around?: string[];
  items?: string[];
  steps?: string[];
}

export interface Summary {
  run_id: string;
  status: Status;
  goal: string;
  recipe?: string;
  schedule?: string;
  reason?: string;
  question?: Question;
  created: string;
  updated: string;
}

export interface RunList {
  runs: Summary[];
  next?: number;
}

export interface Entry {
  type: string;
  description: string;
  error?: string;
  calls?: { tool: string; error?: string; targets?: { name?: string }[] }[];
}

export interface Details extends Summary {
  result: {
    verified: string[];
    history: Entry[];
    usage: { model_calls: number };
    page?: { url: string; text: string };
  };
  answer_html: string;
  table: { columns: string[] | null; rows: string[][] | null };
  rows: number;
  pictures: string[];
  files: string[];
}

export interface RunEvent {
  number: number;
  kind: 'status' | 'steered' | 'planned' | 'task_started' | 'call_finished' | 'task_finished' | 'item_finished' | 'warned';
  text?: string;
  recipe_step?: number;
  outcome?: string;
  failed?: boolean;
}

export interface RunRequest {
  goal?: string;
  recipe?: string;
  url?: string;
  vars?: Record<string, string>;
  expect?: string[];
  webhook?: string;
  screenshots?: boolean;
}

export interface Recipe {
  name: string;
  goal: string;
  url?: string;
  vars?: Record<string, string>;
  needs_model: boolean;
  problem?: string;
}

export interface Draft {
  name: string;
  yaml: string;
  warnings: string[];
}

export interface Schedule {
  id: string;
  cron: string;
  timezone: string;
  run: RunRequest;
  next: string;
  problem?: string;
  last?: Summary[];
}

export interface Server {
  model: boolean;
  live_view: boolean;
  secrets: string[];
  waiting: number;
}

export interface Frame {
  image?: string;
  width?: number;
  height?: number;
  url: string;
  dialog?: string;
}

export interface Input {
  kind: 'move' | 'down' | 'up' | 'wheel' | 'key' | 'text' | 'back' | 'accept' | 'dismiss';
  x?: number;
  y?: number;
  dx?: number;
  dy?: number;
  clicks?: number;
  text?: string;
}
