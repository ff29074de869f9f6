// For the type check only: the shapes of esbi/run/view.py and esbi/web/exchange.py.

interface Button { id: string; text: string; name: string; role: string; enabled: boolean; chosen: boolean }
interface Line { role: string; text?: string; html?: string; link?: string }
interface Field { id: string; kind: string; label: string; options: string[]; ends: string[]; longest: number }
interface Card {
  title: string; lines: Line[]; fields: Field[]; options: Button[]; notes: Line[]; buttons: Button[];
  focus: string;
}
interface Question {
  caption: string; text: string; draft: string; submit: Button; give_up: Button; lesson: string[];
}
interface Terms {
  id: string; count: number; summary: string; advice: string; spellings: Button[]; letters: string;
  search: { text: string; substring: boolean; case_sensitive: boolean } | null;
  top: number; jump: number[]; chosen: number | null;
}
interface TermRow { text: string; head: boolean; indent: number; note: string; links: string[] }
interface ContextRow { label: string; header: string; parts: string[] }
interface Sheet { name: string; shape: number; context: number[][]; terms: number[][] }
interface Page {
  id: string; label: string; html: string; sheets: Sheet[]; flip: string;
  has_back: boolean; has_previous: boolean; has_next: boolean;
}
interface View {
  screen: string; asleep_ms: number; labels: Record<string, string>; text_size: number; interface: string;
  tools: Button[]; card: Card | null; question: Question | null; terms: Terms | null;
  countdowns: { name: string; seconds: number | null; urgent: boolean }[];
  contexts: { id: string; count: number; title: string; summary: string; opened: number | null } | null;
  page: Page | null; pictures: string;
}

interface Action {
  do: string; on?: string; text?: string; number?: number; link?: number; top?: number; bottom?: number;
  substring?: boolean; case_sensitive?: boolean; values?: Record<string, string>;
}
interface Wanted { on: string; first: number; end: number }
interface Message { drawn: number; rows: Wanted; contexts: Wanted }
interface Rows<Row> { on: string; first: number; rows: Row[] }
interface Reply {
  done: number; number: number; running: boolean; view: Partial<View>; wait_ms: number | null;
  rows?: Rows<TermRow>; contexts?: Rows<ContextRow>;
}
interface Link { send(action: Action): number; tell(extras: Partial<Message>): void }
