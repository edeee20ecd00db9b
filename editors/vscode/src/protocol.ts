// The server's own messages, as docs/lsp.md describes them.
import type { Range } from "vscode-languageclient";

export interface LineRange {
  start: number;
  end: number;
}

export interface LineValues {
  line: number;
  columns: string;
  labelled: string;
}

export interface Region {
  range: Range;
  class: string;
  color: string;
  message: string;
}

export interface Annotations {
  version: number;
  model: string;
  verdict: { label: string | null; text: string; detail: string };
  legend: string;
  lines: LineValues[];
  regions: Region[];
}

export interface Choices {
  models: { name: string; description: string }[];
  channels: { name: string; label: string; description: string; shown: boolean }[];
}
