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
            /** @description The question's key. With it, no other question can get this answer. */
            key?: string;
        };
        Attempt: {
            change?: string;
            form?: string;
            grant?: string;
            hit: components["schemas"]["BrowserIdentity"];
            origin: string;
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
            /** @description The answer, in which nothing can run or load. */
            answer_html: string;
            /** Format: date-time */
            created: string;
            /** @description It sends no change, so it has not done the work even if it has passed. */
            dry_run?: boolean;
            files: string[] | null;
            /** @description With its variables' values. */
            goal: string;
            pictures: string[] | null;
            question?: components["schemas"]["Question"];
            reason?: string;
            recipe?: string;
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
            /** @description The first 200 rows of the data. */
            table: components["schemas"]["Table"];
            /** Format: date-time */
            updated: string;
        };
        Did: {
            alerts?: string[];
            file?: boolean;
            may_send?: string[];
            message?: string;
            sends?: string[];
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
            warnings: string[] | null;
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
            reason: string;
            /** @enum {string} */
            status: "queued" | "running" | "paused" | "needs_human_review" | "passed" | "failed" | "cancelled";
        };
        ItemMemo: {
            awaits_dialog?: boolean;
            cause?: components["schemas"]["Cause"];
            counted?: boolean;
            /** Format: int64 */
            frame?: number;
            is_done?: boolean;
            is_elsewhere?: boolean;
            key: string;
            /** Format: int64 */
            loop: number;
            sent?: components["schemas"]["Attempt"][];
            /** Format: int64 */
            step?: number;
            waived?: boolean;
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
        Origin: {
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
            recipes: components["schemas"]["RecipeSummary"][] | null;
        };
        RecipeSummary: {
            goal: string;
            name: string;
            needs_model: boolean;
            /** @description Why its file cannot be read. */
            problem?: string;
            url?: string;
            /** @description With the values that are used where none is given. */
            vars?: {
                [key: string]: string;
            };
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
            url?: string;
            vars?: {
                [key: string]: string;
            };
            webhook?: string;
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
            /** @description Where to start. */
            url?: string;
            /** @description The values of each {{name}}. */
            vars?: {
                [key: string]: string | number | boolean;
            };
            /** @description An address that gets the result, when the run ends or needs a person. */
            webhook?: string;
        };
        Schedule: {
            cron: string;
            id: string;
            /** @description Its latest runs. */
            last?: components["schemas"]["Summary"][];
            /** Format: date-time */
            next: string;
            /** @description Why no run was started when it was last due. */
            problem?: string;
            run: components["schemas"]["Request"];
            timezone: string;
        };
        ScheduleInputBody: {
            /**
             * @description Five fields of cron, or such as @daily and @every 10m.
             * @example 0 7 * * 1-5
             */
            cron: string;
            run: components["schemas"]["RunRequest"];
            /**
             * @description The default is UTC.
             * @example Europe/Berlin
             */
            timezone?: string;
        };
        ScheduleList: {
            schedules: components["schemas"]["Schedule"][] | null;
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
export type CallRecord = components['schemas']['CallRecord'];
export type Cause = components['schemas']['Cause'];
export type Details = components['schemas']['Details'];
export type Did = components['schemas']['Did'];
export type Draft = components['schemas']['Draft'];
export type DryRun = components['schemas']['DryRun'];
export type Entry = components['schemas']['Entry'];
export type ErrorDetail = components['schemas']['ErrorDetail'];
export type ErrorModel = components['schemas']['ErrorModel'];
export type Event = components['schemas']['Event'];
export type Extracted = components['schemas']['Extracted'];
export type Given = components['schemas']['Given'];
export type Health = components['schemas']['Health'];
export type HeldChange = components['schemas']['HeldChange'];
export type Item = components['schemas']['Item'];
export type ItemMemo = components['schemas']['ItemMemo'];
export type MatcherIdentity = components['schemas']['MatcherIdentity'];
export type MatcherSighting = components['schemas']['MatcherSighting'];
export type Origin = components['schemas']['Origin'];
export type Page = components['schemas']['Page'];
export type Question = components['schemas']['Question'];
export type RecipeList = components['schemas']['RecipeList'];
export type RecipeSummary = components['schemas']['RecipeSummary'];
export type Request = components['schemas']['Request'];
export type Result = components['schemas']['Result'];
export type RunList = components['schemas']['RunList'];
export type RunRequest = components['schemas']['RunRequest'];
export type Schedule = components['schemas']['Schedule'];
export type ScheduleInputBody = components['schemas']['ScheduleInputBody'];
export type ScheduleList = components['schemas']['ScheduleList'];
export type Sight = components['schemas']['Sight'];
export type SignIn = components['schemas']['SignIn'];
export type SignInList = components['schemas']['SignInList'];
export type SteerInputBody = components['schemas']['SteerInputBody'];
export type Summary = components['schemas']['Summary'];
export type Table = components['schemas']['Table'];
export type Task = components['schemas']['Task'];
export type Usage = components['schemas']['Usage'];
export type Used = components['schemas']['Used'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
