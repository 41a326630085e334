// Code generated from api/openapi.json by `npm run build`. DO NOT EDIT.
export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Abilities: {
            /** @description Whether its runs' browsers can be watched. A fleet's cannot. */
            live_view: boolean;
            /** @description Whether it can take goals, or only recipes. */
            model: boolean;
            /** @description The names that a goal may use as {{NAME}}. */
            secrets: string[] | null;
            /**
             * Format: int64
             * @description How many runs need a person.
             */
            waiting: number;
        };
        AnswerInputBody: {
            /** @description For a question of the kind tell. */
            answer?: string;
            /** @description For a question of the kind approve or repeat. */
            approve?: boolean;
            /** @description The question's key, or its text if it has no key. With it, no other question can get this answer. */
            key?: string;
        };
        Attempt: {
            change?: string;
            form?: string;
            grant?: string;
            hit: components["schemas"]["BrowserIdentity"];
            origin: string;
        };
        Attention: {
            /** @enum {string} */
            kind: "waiting" | "in_doubt" | "mismatch" | "failed" | "webhook";
            run_id?: string;
            text: string;
        };
        Batch: {
            /** Format: date-time */
            created: string;
            /** @description The recipe has changed since the dry run of a row that would run. */
            dry_run_is_stale?: boolean;
            file: string;
            id: string;
            /** @description Give it to start just what is shown here. */
            plan?: string;
            /** @description Why it cannot be started. */
            problem?: string;
            recipe: string;
            rows: components["schemas"]["BatchRow"][] | null;
            /**
             * Format: int64
             * @description How many rows it has.
             */
            size: number;
            /** @description Whether it has been started for real. */
            started: boolean;
            /** @description The columns that the recipe has no use for. */
            unused?: string[];
        };
        BatchList: {
            batches: components["schemas"]["BatchSummary"][] | null;
        };
        BatchRow: {
            dry_run?: components["schemas"]["Summary"];
            /** @description It had a run before, and gets no other. Run is that one, unless it has been deleted. */
            earlier?: boolean;
            /** @description The ID that the file gives it. */
            id?: string;
            /** @description The problem is not in the row, but in what an earlier run may have done. */
            is_held_back?: boolean;
            /** Format: int64 */
            line: number;
            /** @description Why it is not run. */
            problem?: string;
            /** @description An earlier run. What that one has sent is sent again only on a yes. */
            retries?: string;
            run?: components["schemas"]["Summary"];
            url?: string;
            /** @description With the recipe's own values for those that the file leaves out, until it is started and when it is to be tried again. */
            vars?: {
                [key: string]: string;
            };
            /** @description A start would give it a run. */
            will_run?: boolean;
        };
        BatchStart: {
            dry_run?: boolean;
            /** @description That of the batch as it was shown. If a start would now do something else, the answer is 409. The same start twice is one. */
            plan: string;
            /**
             * @description The same as when the plan was shown.
             * @default none
             * @enum {string}
             */
            repeat?: "none" | "failed" | "all";
        };
        BatchSummary: {
            /** Format: date-time */
            created: string;
            file: string;
            id: string;
            recipe: string;
            /**
             * Format: int64
             * @description How many rows it has.
             */
            size: number;
            /** @description Whether it has been started for real. */
            started: boolean;
        };
        BrowserCall: {
            args?: {
                [key: string]: unknown;
            };
            exact?: boolean;
            numbers?: components["schemas"]["BrowserNumber"][];
            optional?: boolean;
            save_as?: string;
            tool: string;
        };
        BrowserChange: {
            ending: string;
            failure?: string;
            key?: components["schemas"]["BrowserChangeKey"];
            lookup?: boolean;
            method: string;
            name?: string;
            operation: string;
            /** Format: int64 */
            status?: number;
            target: string;
            url: string;
            values?: components["schemas"]["BrowserField"][];
            verb?: string;
        };
        BrowserChangeKey: {
            /** Format: int64 */
            call?: number;
            /** Format: int64 */
            entry?: number;
            form?: string;
            id?: string;
            values?: string;
        };
        BrowserCondition: {
            expr?: string;
            text?: string;
            text_gone?: string;
            url?: string;
        };
        BrowserEffect: {
            kind: string;
            text: string;
        };
        BrowserField: {
            choice?: boolean;
            hidden?: boolean;
            name: string;
            value: string;
        };
        BrowserFrame: {
            dialog?: string;
            /** Format: double */
            height?: number;
            image?: string;
            /** Format: int64 */
            number: number;
            options: components["schemas"]["BrowserScreenOption"][] | null;
            url: string;
            /** Format: double */
            width?: number;
        };
        BrowserIdentity: {
            beside?: string;
            column?: string;
            columns?: string[];
            context?: string[];
            frame?: string;
            name: string;
            opened?: boolean;
            option?: string;
            place?: string;
            role: string;
            section?: string;
        };
        BrowserInput: {
            /** Format: int64 */
            clicks?: number;
            /** Format: double */
            dx?: number;
            /** Format: double */
            dy?: number;
            kind: string;
            /** Format: int64 */
            option?: number;
            text?: string;
            /** Format: double */
            x?: number;
            /** Format: double */
            y?: number;
        };
        BrowserNumber: {
            computed?: boolean;
            text: string;
            value: string;
        };
        BrowserScreenOption: {
            disabled?: boolean;
            group?: string;
            /** Format: int64 */
            index: number;
            label: string;
            selected?: boolean;
        };
        CallRecord: {
            appeared?: string[];
            approval?: string;
            args?: {
                [key: string]: unknown;
            };
            at_sign_in?: boolean;
            broke_off?: boolean;
            cause?: components["schemas"]["Cause"];
            checked?: boolean;
            deed?: string;
            effects?: components["schemas"]["BrowserEffect"][];
            error?: string;
            exact?: boolean;
            from?: string;
            gone?: string[];
            in_dialog?: boolean;
            lasting?: {
                [key: string]: unknown;
            };
            message?: string;
            /** Format: int64 */
            ms: number;
            numbers?: components["schemas"]["BrowserNumber"][];
            objections?: string[];
            optional?: boolean;
            /** Format: int32 */
            page_after?: number;
            /** Format: int32 */
            page_before?: number;
            posted?: boolean;
            read?: boolean;
            redirected?: boolean;
            reopenable?: boolean;
            requests?: components["schemas"]["BrowserChange"][];
            reresolved?: boolean;
            save_as?: string;
            sightings?: components["schemas"]["MatcherSighting"][];
            targets?: components["schemas"]["BrowserIdentity"][];
            tool: string;
            undone?: boolean;
            url?: string;
            was_so?: boolean;
        };
        Cause: {
            kind: string;
            subject?: string;
        };
        Details: {
            /** @description The answer, in which nothing can run or load. It is empty if the reason says the same. */
            answer_html: string;
            /** @description It is a recipe's run, and neither one row of a file nor one that its schedule could not start. */
            can_start_again?: boolean;
            /** Format: date-time */
            created: string;
            /** @description Stands for the recipe as it is now. There is none if it is gone or cannot be read. */
            current_recipe_version?: string;
            /** @description It sends no change, so it has not done the work even if it has passed. */
            dry_run?: boolean;
            /**
             * Format: int64
             * @description Give it as Last-Event-ID, to get only the last 300 events.
             */
            events_after: number;
            /** Format: int64 */
            file_count: number;
            /** @description The first 100. */
            files: string[];
            /** @description The run that has taken up this one's work. */
            followed_by?: string;
            /** @description The run whose work this one has taken up: a dry run, or one that did not pass. */
            follows?: string;
            /** @description With its variables' values. */
            goal: string;
            /** @description The number of its items by their status, once it has stopped. */
            item_counts: {
                [key: string]: number;
            };
            /** @description The run's reason only repeats those of its items. */
            items_are_reason?: boolean;
            pictures: string[];
            question?: components["schemas"]["Question"];
            reason?: string;
            recipe?: string;
            /** @description Stands for the recipe as this run has it. */
            recipe_version?: string;
            /** @description Without its items, data and calls, and with only the changes that were made outside its loops. */
            result: components["schemas"]["Result"];
            /**
             * Format: int64
             * @description How many there are in all.
             */
            rows: number;
            run_id: string;
            /** @description The ID of the schedule that started it. */
            schedule?: string;
            /** @enum {string} */
            status: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
            /** @description The first 100 rows of the data. */
            table: components["schemas"]["Table"];
            /** Format: date-time */
            updated: string;
            /** @description Where it started. */
            url?: string;
            /** @description The value of each variable, also of those that were left at their default. A password stands as {{name}}. */
            vars?: {
                [key: string]: string;
            };
            /** @description Why its webhook does not arrive, once that has failed for a minute or is given up. */
            webhook_problem?: string;
        };
        Did: {
            alerts?: string[];
            file?: boolean;
            may_send?: string[];
            message?: string;
            sends?: string[];
        };
        Difference: {
            /** @description Each has changed lines, with a few that stay around them. Equal texts have none. */
            parts: components["schemas"]["DifferencePart"][];
        };
        DifferenceLine: {
            /** @enum {string} */
            kind: "same" | "removed" | "added";
            text: string;
        };
        DifferencePart: {
            lines: components["schemas"]["DifferenceLine"][];
        };
        Draft: {
            /** @description One that is free. */
            name: string;
            /**
             * @description Whether it did just what the run did, against the run's recording.
             * @enum {string}
             */
            verdict: "proven" | "unproven" | "disproven";
            /** @description Why it is not proven, and where a replay may not do what its reader expects. */
            warnings: string[];
            yaml: string;
        };
        DryRun: {
            untried: string[] | null;
            would_send: components["schemas"]["HeldChange"][] | null;
        };
        Entry: {
            calls?: components["schemas"]["CallRecord"][];
            cause?: components["schemas"]["Cause"];
            description: string;
            error?: string;
            expect?: components["schemas"]["BrowserCondition"];
            failed_at?: number[];
            /** Format: int64 */
            frame?: number;
            held?: boolean;
            links?: components["schemas"]["BrowserIdentity"][];
            /** Format: int64 */
            ms: number;
            not_run?: string[];
            notes?: string[];
            origin?: components["schemas"]["Origin"];
            /** @enum {string} */
            otherwise?: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
            /** Format: int64 */
            place?: number;
            risky?: boolean;
            /** Format: int64 */
            step: number;
            type: string;
            undone?: boolean;
            urls?: string[];
            usage?: components["schemas"]["Usage"];
            whole?: boolean;
            written?: components["schemas"]["Task"];
        };
        ErrorDetail: {
            /** @description Where the error occurred, e.g. 'body.items[3].tags' or 'path.thing-id' */
            location?: string;
            /** @description Error message text */
            message?: string;
            /** @description The value at the given location */
            value?: unknown;
        };
        ErrorModel: {
            /**
             * @description A human-readable explanation specific to this occurrence of the problem.
             * @example Property foo is required but is missing.
             */
            detail?: string;
            /** @description Optional list of individual error details */
            errors?: components["schemas"]["ErrorDetail"][];
            /**
             * Format: uri
             * @description A URI reference that identifies the specific occurrence of the problem.
             * @example https://example.com/error-log/abc123
             */
            instance?: string;
            /**
             * Format: int64
             * @description HTTP status code
             * @example 400
             */
            status?: number;
            /**
             * @description A short, human-readable summary of the problem type. This value should not change between occurrences of the error.
             * @example Bad Request
             */
            title?: string;
            /**
             * Format: uri
             * @description A URI reference to human-readable documentation for the error.
             * @default about:blank
             * @example https://example.com/errors/example
             */
            type?: string;
        };
        Event: {
            failed?: boolean;
            /** @description A dry run has stopped here, at a change that it did not send. */
            held?: boolean;
            /** @enum {string} */
            kind: "status" | "steered" | "planned" | "task_started" | "call_finished" | "task_finished" | "item_finished" | "warned";
            /**
             * Format: int64
             * @description From 1, with no gaps.
             */
            number: number;
            outcome?: string;
            question?: components["schemas"]["Question"];
            /** Format: int64 */
            recipe_step?: number;
            /** @enum {string} */
            status?: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
            /** Format: int64 */
            step?: number;
            text?: string;
            /** Format: date-time */
            time: string;
        };
        EventList: {
            events: components["schemas"]["Event"][] | null;
        };
        Extracted: {
            added?: string[];
            columns?: string[];
            cut?: boolean;
            data: unknown;
            evidence: string[] | null;
            exact?: boolean;
            label?: string;
            language?: string;
            missing_end?: string;
            missing_start?: string;
            name?: string;
            origin?: components["schemas"]["Origin"];
            partial: boolean;
            series?: string;
            stopped?: string;
            task: string;
            title?: string;
            url: string;
        };
        Given: {
            /** Format: int64 */
            loops?: number;
            outer?: components["schemas"]["Given"];
            values?: {
                [key: string]: string;
            };
        };
        Health: {
            status: string;
        };
        HeldChange: {
            change: components["schemas"]["BrowserChange"];
            item: string;
        };
        Item: {
            calls?: string[];
            changes?: components["schemas"]["BrowserChange"][];
            in_doubt?: boolean;
            item: unknown;
            items?: components["schemas"]["Item"][];
            key?: string;
            list: string;
            memo?: components["schemas"]["ItemMemo"];
            /** Format: int64 */
            picture?: number;
            reason: string;
            /** @enum {string} */
            status: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
        };
        ItemList: {
            items: components["schemas"]["ItemRow"][];
            /**
             * Format: int64
             * @description Give it as after, for the next page. The last page has none.
             */
            next?: number;
        };
        ItemMemo: {
            awaits_dialog?: boolean;
            cause?: components["schemas"]["Cause"];
            /** Format: int64 */
            choice?: number;
            counted?: boolean;
            /** Format: int64 */
            frame?: number;
            is_done?: boolean;
            is_elsewhere?: boolean;
            key: string;
            /** Format: int64 */
            loop: number;
            loop_name?: string;
            loops?: string[];
            only_prepared?: boolean;
            sent?: components["schemas"]["Attempt"][];
            /** Format: int64 */
            step?: number;
            values?: string;
            waived?: boolean;
        };
        ItemRow: {
            /** @description What it has sent, or in a dry run would send, without the changes of the items within it. */
            changes?: components["schemas"]["BrowserChange"][];
            /** @description No run takes its key up until a person has said whether it is done. */
            in_doubt?: boolean;
            /** @description The one under which its job remembers it. */
            key?: string;
            /**
             * Format: int64
             * @description Its place in the run's table, from 1.
             */
            number: number;
            /** @description The name of the picture of the page on which it failed. */
            picture?: string;
            reason?: string;
            /** @enum {string} */
            status: "passed" | "failed" | "needs_human_review" | "skipped" | "not_run" | "held";
            values: components["schemas"]["ItemValue"][];
            /** @description The first value of each item around it, from the outermost. */
            within?: string[];
        };
        ItemValue: {
            name: string;
            value: string;
        };
        Job: {
            attention: components["schemas"]["Attention"][];
            /** @description That of its schedule, or else of its memory. */
            id: string;
            /** @description Its latest runs, the latest first. */
            last: components["schemas"]["Summary"][];
            /** @description There is none until the job remembers something. */
            memory?: components["schemas"]["Memory"];
            /** @description For a job with no schedule, what its last run on this server was given, without passwords. */
            run?: components["schemas"]["Request"];
            schedule?: components["schemas"]["Schedule"];
            title: string;
        };
        JobKey: {
            at_work?: boolean;
            done: boolean;
            key: string;
            reason?: string;
            run?: string;
            /** Format: date-time */
            time: string;
        };
        JobList: {
            jobs: components["schemas"]["Job"][];
        };
        MatcherIdentity: {
            beside?: string;
            column?: string;
            columns?: string[];
            context?: string[];
            frame?: string;
            name: string;
            opened?: boolean;
            option?: string;
            place?: string;
            role: string;
            section?: string;
        };
        MatcherSighting: {
            ambiguous?: boolean;
            beyond_variables?: boolean;
            column?: string;
            pins?: string[];
            target?: components["schemas"]["MatcherIdentity"];
            url: string;
        };
        Memory: {
            /**
             * Format: int64
             * @description How many items it has done.
             */
            done: number;
            id: string;
            /**
             * Format: int64
             * @description How many items wait for a person to say whether they were done.
             */
            in_doubt: number;
            /** @description The job's name, as in a result. */
            name: string;
            /** @description The run whose data is the next run's previous. */
            previous_run?: string;
        };
        MemoryPage: {
            /**
             * Format: int64
             * @description How many items it has done.
             */
            done: number;
            /**
             * Format: int64
             * @description How many items the search has found, on all pages.
             */
            found: number;
            id: string;
            /**
             * Format: int64
             * @description How many items wait for a person to say whether they were done.
             */
            in_doubt: number;
            items: components["schemas"]["JobKey"][];
            /** @description The job's name, as in a result. */
            name: string;
            /** @description The run whose data is the next run's previous. */
            previous_run?: string;
        };
        NewSchedule: {
            /**
             * @description Five fields of cron, or such as @daily and @every 10m.
             * @example 0 7 * * 1-5
             */
            cron: string;
            paused?: boolean;
            run: components["schemas"]["RunRequest"];
            /**
             * @description The default is UTC.
             * @example Europe/Berlin
             */
            timezone?: string;
        };
        Origin: {
            node?: string;
            /** Format: int64 */
            page?: number;
            /** Format: int64 */
            step: number;
            title: string;
            /** Format: int64 */
            used?: number;
        };
        Page: {
            /** Format: int64 */
            status?: number;
            text: string;
            url: string;
        };
        PlainStep: {
            changes?: boolean;
            /** Format: int64 */
            depth: number;
            /** Format: int64 */
            line: number;
            may_change?: boolean;
            notes?: string[];
            /** Format: int64 */
            number?: number;
            text: string;
        };
        Question: {
            around?: string[];
            dialog?: string;
            element?: string;
            form?: components["schemas"]["BrowserField"][];
            items?: string[];
            key?: string;
            /** @enum {string} */
            kind: "approve" | "repeat" | "tell";
            request?: string;
            steps?: string[];
            text: string;
            url?: string;
        };
        RecipeList: {
            /** @description The names of deleted recipes whose versions are kept, the latest first. */
            deleted: string[];
            recipes: components["schemas"]["RecipeSummary"][] | null;
        };
        RecipeMistake: {
            /**
             * Format: int64
             * @description Absent if the mistake is in another file, or is about the whole text.
             */
            line?: number;
            text: string;
        };
        RecipeProof: {
            /** @description Why it is not proven. */
            reason?: string;
            run_id: string;
            /** Format: date-time */
            time: string;
            /** @enum {string} */
            verdict: "proven" | "unproven" | "disproven";
        };
        RecipeReview: {
            goal?: string;
            mistakes: components["schemas"]["RecipeMistake"][];
            /** @description What came of the last proof of this text. Its comments and its layout do not count. */
            proof?: components["schemas"]["RecipeProof"];
            /** @description The last run that it can be proven against. */
            recorded_run?: string;
            steps: components["schemas"]["PlainStep"][];
            /** @description What it reads, changes and needs, as graphrun check says it. */
            summary: string[];
            warnings: string[];
        };
        RecipeSummary: {
            /** @description After a save, the ETag of what was saved. */
            etag?: string;
            goal: string;
            name: string;
            needs_model: boolean;
            /** @description Why its file cannot be read. */
            problem?: string;
            /** @description What came of the last proof of the recipe as it is now. */
            proof?: components["schemas"]["RecipeProof"];
            /** @description The run in which a model mended it, while that repair waits to be accepted. */
            repair?: string;
            url?: string;
            /** @description With the values that are used where none is given. */
            vars?: {
                [key: string]: string;
            };
            /** @description After a save, a sentence for each schedule that no longer fits the recipe. */
            warnings?: string[];
        };
        RecipeVersion: {
            etag: string;
            /**
             * Format: int64
             * @description From 1, in the order of saving.
             */
            number: number;
            /** Format: date-time */
            saved: string;
        };
        Repair: {
            /** @description The recipe's YAML as it is saved. */
            before: string;
            /** @description That of the saved text. To accept the repair, save its yaml with this as If-Match. */
            etag: string;
            /** @description One that is free. */
            name: string;
            run_id: string;
            /**
             * @description Whether it did just what the run did, against the run's recording.
             * @enum {string}
             */
            verdict: "proven" | "unproven" | "disproven";
            /** @description Why it is not proven, and where a replay may not do what its reader expects. */
            warnings: string[];
            yaml: string;
        };
        Request: {
            dry_run?: boolean;
            expect?: string[];
            goal?: string;
            job?: string;
            /** Format: int64 */
            limit?: number;
            notify?: string[];
            recipe?: string;
            schema?: unknown;
            screenshots?: boolean;
            timezone?: string;
            url?: string;
            vars?: {
                [key: string]: string;
            };
            webhook?: string;
            webhook_on?: string;
        };
        Result: {
            answer: string;
            cause?: components["schemas"]["Cause"];
            changes: components["schemas"]["BrowserChange"][] | null;
            data: unknown;
            downloads: string[] | null;
            dry_run?: components["schemas"]["DryRun"];
            extracted: components["schemas"]["Extracted"][] | null;
            history: components["schemas"]["Entry"][] | null;
            items?: components["schemas"]["Item"][];
            job?: string;
            /** Format: int64 */
            left?: number;
            notify?: boolean;
            page?: components["schemas"]["Page"];
            passwords?: string[];
            question?: components["schemas"]["Question"];
            reason: string;
            run_id: string;
            signed_out?: boolean;
            /** @enum {string} */
            status: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
            steering?: string[];
            /** Format: int64 */
            steps: number;
            url?: string;
            usage: components["schemas"]["Usage"];
            values?: {
                [key: string]: unknown;
            };
            verified: string[] | null;
        };
        RunList: {
            /**
             * Format: int64
             * @description Give it as before, for the next page. The last page has none.
             */
            next?: number;
            runs: components["schemas"]["Summary"][] | null;
        };
        RunRequest: {
            /** @description Send no change, ask nothing and remember nothing. The result's dry_run says what would be sent. */
            dry_run?: boolean;
            /** @description Text that the last page must show. */
            expect?: string | string[];
            /** @description What to do, in plain words. Give this or recipe. */
            goal?: string;
            /** @description The job whose memory once and previous use. By default it is the recipe with its variables and start address. */
            job?: string;
            /**
             * Format: int64
             * @description Work only on this many of the items that the loops do not skip.
             */
            limit?: number;
            /** @description Addresses of mail or chat, such as slack://…, that get a notice if the run fails, needs a person, or passes with its recipe's notify true. They are never shown again. */
            notify?: string | string[];
            /** @description The name of a saved recipe. */
            recipe?: string;
            /** @description A JSON Schema that the data must fit. */
            schema?: unknown;
            /** @description Keep a picture of each task. */
            screenshots?: boolean;
            /**
             * @description The zone of the browser and of today. The default is that of the run's schedule, or else the server's.
             * @example Europe/Berlin
             */
            timezone?: string;
            /** @description Where to start. */
            url?: string;
            /** @description The values of each {{name}}. */
            vars?: {
                [key: string]: string | number | boolean;
            };
            /** @description An address that gets the result, when the run ends or needs a person. */
            webhook?: string;
            /**
             * @description With end, the webhook is sent only once, when the run has passed, failed or been cancelled. That suits an address that works once.
             * @enum {string}
             */
            webhook_on?: "end";
        };
        Schedule: {
            cron: string;
            id: string;
            /** @description Its latest runs. */
            last?: components["schemas"]["Summary"][];
            /** @description The variables that it has a value for, and that its recipe no longer has. */
            lost_vars?: string[];
            /**
             * Format: date-time
             * @description A paused schedule has none.
             */
            next?: string;
            paused: boolean;
            /** @description Why no run was started when it was last due. */
            problem?: string;
            /**
             * Format: int64
             * @description It grows with each change of the timetable or the run.
             */
            revision: number;
            /** @description Its vars also have the recipe's defaults, as they were when it was saved. */
            run: components["schemas"]["Request"];
            timezone: string;
            /** @description What an edit of its recipe, or the change that was just made, will do to its next run. */
            warning?: string;
        };
        ScheduleChange: {
            cron?: string;
            /** @description Go on with the same memory, although the new run has other variables or another address. */
            keep_memory?: boolean;
            /** @description The times that go by in a pause are not made up for. */
            paused?: boolean;
            /**
             * Format: int64
             * @description The revision that was edited. If the schedule has another one by now, the answer is 412.
             */
            revision?: number;
            /** @description It replaces the whole run. A password or an address that is sent back as it was shown keeps its value. */
            run?: components["schemas"]["RunRequest"];
            timezone?: string;
        };
        ScheduleList: {
            schedules: components["schemas"]["Schedule"][] | null;
        };
        ScheduleRun: {
            /** @description Send no change. Such a run is not counted among the schedule's runs. */
            dry_run?: boolean;
        };
        Settlement: {
            /** @description With true, no run does the item. With false it is forgotten, and the next run does it. */
            done: boolean;
            key: string;
            /**
             * Format: date-time
             * @description The item's time as it was listed. If it has another one by now, the answer is 409.
             */
            time?: string;
        };
        Sight: {
            frame?: components["schemas"]["BrowserFrame"];
            live: boolean;
            node?: string;
            problem?: string;
        };
        SignIn: {
            /** @description The host, and any port, of those runs' url. */
            site: string;
            /** Format: date-time */
            updated: string;
        };
        SignInList: {
            sign_ins: components["schemas"]["SignIn"][] | null;
        };
        SteerInputBody: {
            text: string;
        };
        Summary: {
            /** Format: date-time */
            created: string;
            /** @description It sends no change, so it has not done the work even if it has passed. */
            dry_run?: boolean;
            /** @description With its variables' values. */
            goal: string;
            question?: components["schemas"]["Question"];
            reason?: string;
            recipe?: string;
            run_id: string;
            /** @description The ID of the schedule that started it. */
            schedule?: string;
            /** @enum {string} */
            status: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
            /** Format: date-time */
            updated: string;
            /** @description Why its webhook does not arrive, once that has failed for a minute or is given up. */
            webhook_problem?: string;
        };
        Table: {
            columns: string[] | null;
            rows: (string[] | null)[] | null;
        };
        Task: {
            as?: string;
            calls?: components["schemas"]["BrowserCall"][];
            description: string;
            did?: components["schemas"]["Did"];
            else?: components["schemas"]["Task"][];
            expect?: components["schemas"]["BrowserCondition"];
            for_each?: string;
            given?: components["schemas"]["Given"];
            item_name?: string;
            links?: string[];
            once?: string;
            opens?: boolean;
            origin?: components["schemas"]["Origin"];
            /** @enum {string} */
            otherwise?: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
            /** Format: int64 */
            place?: number;
            refusal?: string;
            risky?: boolean;
            steps?: components["schemas"]["Task"][];
            type: string;
            used?: components["schemas"]["Used"];
            when?: string;
            whole?: boolean;
            with?: {
                [key: string]: string;
            };
        };
        TwoTexts: {
            after: string;
            before: string;
        };
        Usage: {
            /** Format: int64 */
            model_calls: number;
            /** Format: int64 */
            tokens_cached?: number;
            /** Format: int64 */
            tokens_in: number;
            /** Format: int64 */
            tokens_out: number;
        };
        Used: {
            file: string;
            prefix: string;
            values?: {
                [key: string]: string;
            };
        };
        VersionList: {
            versions: components["schemas"]["RecipeVersion"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Abilities = components['schemas']['Abilities'];
export type AnswerInputBody = components['schemas']['AnswerInputBody'];
export type Attempt = components['schemas']['Attempt'];
export type Attention = components['schemas']['Attention'];
export type Batch = components['schemas']['Batch'];
export type BatchList = components['schemas']['BatchList'];
export type BatchRow = components['schemas']['BatchRow'];
export type BatchStart = components['schemas']['BatchStart'];
export type BatchSummary = components['schemas']['BatchSummary'];
export type BrowserCall = components['schemas']['BrowserCall'];
export type BrowserChange = components['schemas']['BrowserChange'];
export type BrowserChangeKey = components['schemas']['BrowserChangeKey'];
export type BrowserCondition = components['schemas']['BrowserCondition'];
export type BrowserEffect = components['schemas']['BrowserEffect'];
export type BrowserField = components['schemas']['BrowserField'];
export type BrowserFrame = components['schemas']['BrowserFrame'];
export type BrowserIdentity = components['schemas']['BrowserIdentity'];
export type BrowserInput = components['schemas']['BrowserInput'];
export type BrowserNumber = components['schemas']['BrowserNumber'];
export type BrowserScreenOption = components['schemas']['BrowserScreenOption'];
export type CallRecord = components['schemas']['CallRecord'];
export type Cause = components['schemas']['Cause'];
export type Details = components['schemas']['Details'];
export type Did = components['schemas']['Did'];
export type Difference = components['schemas']['Difference'];
export type DifferenceLine = components['schemas']['DifferenceLine'];
export type DifferencePart = components['schemas']['DifferencePart'];
export type Draft = components['schemas']['Draft'];
export type DryRun = components['schemas']['DryRun'];
export type Entry = components['schemas']['Entry'];
export type ErrorDetail = components['schemas']['ErrorDetail'];
export type ErrorModel = components['schemas']['ErrorModel'];
export type Event = components['schemas']['Event'];
export type EventList = components['schemas']['EventList'];
export type Extracted = components['schemas']['Extracted'];
export type Given = components['schemas']['Given'];
export type Health = components['schemas']['Health'];
export type HeldChange = components['schemas']['HeldChange'];
export type Item = components['schemas']['Item'];
export type ItemList = components['schemas']['ItemList'];
export type ItemMemo = components['schemas']['ItemMemo'];
export type ItemRow = components['schemas']['ItemRow'];
export type ItemValue = components['schemas']['ItemValue'];
export type Job = components['schemas']['Job'];
export type JobKey = components['schemas']['JobKey'];
export type JobList = components['schemas']['JobList'];
export type MatcherIdentity = components['schemas']['MatcherIdentity'];
export type MatcherSighting = components['schemas']['MatcherSighting'];
export type Memory = components['schemas']['Memory'];
export type MemoryPage = components['schemas']['MemoryPage'];
export type NewSchedule = components['schemas']['NewSchedule'];
export type Origin = components['schemas']['Origin'];
export type Page = components['schemas']['Page'];
export type PlainStep = components['schemas']['PlainStep'];
export type Question = components['schemas']['Question'];
export type RecipeList = components['schemas']['RecipeList'];
export type RecipeMistake = components['schemas']['RecipeMistake'];
export type RecipeProof = components['schemas']['RecipeProof'];
export type RecipeReview = components['schemas']['RecipeReview'];
export type RecipeSummary = components['schemas']['RecipeSummary'];
export type RecipeVersion = components['schemas']['RecipeVersion'];
export type Repair = components['schemas']['Repair'];
export type Request = components['schemas']['Request'];
export type Result = components['schemas']['Result'];
export type RunList = components['schemas']['RunList'];
export type RunRequest = components['schemas']['RunRequest'];
export type Schedule = components['schemas']['Schedule'];
export type ScheduleChange = components['schemas']['ScheduleChange'];
export type ScheduleList = components['schemas']['ScheduleList'];
export type ScheduleRun = components['schemas']['ScheduleRun'];
export type Settlement = components['schemas']['Settlement'];
export type Sight = components['schemas']['Sight'];
export type SignIn = components['schemas']['SignIn'];
export type SignInList = components['schemas']['SignInList'];
export type SteerInputBody = components['schemas']['SteerInputBody'];
export type Summary = components['schemas']['Summary'];
export type Table = components['schemas']['Table'];
export type Task = components['schemas']['Task'];
export type TwoTexts = components['schemas']['TwoTexts'];
export type Usage = components['schemas']['Usage'];
export type Used = components['schemas']['Used'];
export type VersionList = components['schemas']['VersionList'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
