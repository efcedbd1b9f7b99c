// The shared types. Most are replies of the API, as far as the page uses them; openapi.json has them in full.

/**
 * What an address shows. Its draw makes its element match the present state.
 * @typedef {{title: string, element: HTMLElement, draw: () => void}} View
 */

/** @typedef {[row: number, column: number]} Point */
/** @typedef {"solved" | "unsolvable" | "beyond-limit" | "gave-up" | "pending" | "invalid"} Status */
/** @typedef {"embedded" | "cluster"} Mode */
/** @typedef {"D" | "L" | "R" | "U"} Move */
/** @typedef {"server" | "redis" | "postgres" | "postgres-read-only" | "postgres-schema" | "sqlite" | "no-workers" | "workers-stalled"} Outage */
/** @typedef {{error: string, line?: number, column?: number, case?: number, outage?: Outage}} Problem */

/** @typedef {{slides: {from: Point, to: Point}[], vanished: Point[], after: string[]}} Step */

/**
 * @typedef {object} Frames
 * @property {string[]} board
 * @property {{move: Move, steps: Step[]}[]} moves
 * @property {number} cases
 * @property {Problem} [fault]
 * @property {string[]} [warnings]
 */

/**
 * @typedef {object} Analysis
 * @property {Status} status
 * @property {string} [error]
 * @property {string} [moves]
 * @property {number} [length]
 * @property {number} [solutions]
 * @property {Record<Move, number | null>} [next]
 * @property {number} [positions]
 * @property {number} [dead]
 * @property {Point[]} [spare] from 1
 */

/**
 * @typedef {object} Answer
 * @property {string} file
 * @property {number} case
 * @property {unknown} [id]
 * @property {Status} status
 * @property {string} [moves]
 * @property {number} [length]
 * @property {string} [key]
 * @property {"inspection" | "memo" | "search"} source
 * @property {string} [error]
 * @property {string[]} [board]
 */

/**
 * @typedef {object} Batch
 * @property {string} id
 * @property {string} name
 * @property {"solve" | "analyze" | "generate"} kind
 * @property {"loading" | "running" | "done" | "cancelled"} state
 * @property {number} total
 * @property {number} finished
 * @property {number} memo_hits
 * @property {number} invalid
 * @property {number} gave_up
 * @property {number} rate
 * @property {number} [seconds_left]
 * @property {number} max_moves
 * @property {number} timeout_seconds
 * @property {string} created
 * @property {string} [ended]
 * @property {{name: string, missing: number}[]} [files]
 * @property {{reason: string, cases: number}[]} [failures]
 * @property {string[]} [warnings]
 */

/** @typedef {{batches: Batch[], workers: Worker[], warnings?: string[], missing?: Record<string, number>}} BatchList */
/** @typedef {{matching: number, cases: Answer[], statuses: Partial<Record<Status, number>>, lengths: Record<string, number>}} CasePage */
/** @typedef {{mode: Mode, version: string, max_moves: number, timeout_seconds: number, max_timeout_seconds: number, max_body: number}} Settings */
/** @typedef {{at: string, rate: number}} Reading */

/**
 * @typedef {object} Worker
 * @property {string} host
 * @property {number} pid
 * @property {string} version
 * @property {string} kernel
 * @property {number} jobs
 * @property {number} searching
 * @property {number} searched
 * @property {boolean} dispatching
 * @property {string} started
 * @property {string} [trouble] why it gets no tasks
 */

/**
 * @typedef {object} Overview
 * @property {Mode} mode
 * @property {Worker[]} workers
 * @property {{depth: number, oldest_wait_seconds: number}} [queue]
 * @property {string[]} [warnings]
 * @property {number} pending
 * @property {{entries: number, bytes: number}} [memo]
 * @property {Reading[]} throughput
 */

export {};
