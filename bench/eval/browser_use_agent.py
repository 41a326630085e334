"""Runs the goal on standard input through browser-use, and prints its claim, even when interrupted."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from typing import Any

import openai
from browser_use import Agent, Browser, ChatOpenAI
from browser_use.agent.prompts import SystemPrompt

HOUR = 3600  # a model on a CPU is slow, and no one is timed out for that

usage = {"model_calls": 0, "tokens_in": 0, "tokens_out": 0}
claim: dict[str, Any] = {"usage": usage}


class CountedModel(ChatOpenAI):
    """Counts what the server reports, also for replies that browser-use then rejects."""

    def get_client(self) -> Any:
        client = super().get_client()
        create = client.chat.completions.create

        async def counted(**request: Any) -> Any:
            try:
                response = await create(**request)
            except openai.APIError as error:  # browser-use would swallow it, and be blamed for it
                if getattr(error, "status_code", None) in (None, 401, 429, 502, 503, 504):
                    claim["outage"] = True
                raise
            usage["model_calls"] += 1
            if response.usage:
                usage["tokens_in"] += response.usage.prompt_tokens
                usage["tokens_out"] += response.usage.completion_tokens
            return response

        client.chat.completions.create = counted
        return client


def flash_prompt() -> str:
    """Its one example is a navigation, which a small model copies. This shows typing and clicking, as ours does."""
    prompt = SystemPrompt(max_actions_per_step=5, flash_mode=True).get_system_message().content
    before, after = prompt.split('{"navigate": { "url": "url_value"}}')
    return f'{before}{{"input": {{"index": 4, "text": "Ana"}}}}, {{"click": {{"index": 9}}}}{after}'


async def main() -> None:
    job = json.load(sys.stdin)
    browser = Browser(
        executable_path=job["browser"],
        headless=True,
        chromium_sandbox=False,
        enable_default_extensions=False,
        allowed_domains=["http://127.0.0.1*", "chrome://new-tab-page*"],
    )
    model = CountedModel(
        model=job["model"], base_url=job["base_url"] or None, api_key=os.getenv(job["key_name"], "none"), timeout=HOUR
    )
    agent = Agent(
        task=job["goal"],
        llm=model,
        browser=browser,
        initial_actions=[{"navigate": {"url": job["url"]}}],
        sensitive_data=job["secrets"] or None,
        save_conversation_path=job["dir"],
        flash_mode=job["flash"],
        override_system_message=flash_prompt() if job["flash"] else None,
        use_vision=False,
        use_judge=False,
        enable_signal_handler=False,
        llm_timeout=HOUR,
        step_timeout=HOUR,
    )
    stop = asyncio.Event()

    async def before_step(_: Any) -> None:
        if job["stop_at_end"] and usage["model_calls"] >= job["steps"]:
            stop.set()
            await asyncio.sleep(HOUR)

    # Its last step can only report, so it gets one more than graphrun, which can act in each.
    run = asyncio.ensure_future(agent.run(max_steps=job["steps"] + 1, on_step_start=before_step))
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, stop.set)
    await asyncio.wait([run, asyncio.ensure_future(stop.wait())], return_when=asyncio.FIRST_COMPLETED)
    if run.done():
        history = run.result()
        claim.update(
            passed=bool(history.is_successful()), concluded=history.is_done(), answer=history.final_result() or ""
        )
    print(json.dumps(claim), file=sys.__stdout__, flush=True)
    with contextlib.suppress(Exception):
        await asyncio.wait_for(browser.kill(), 20)
    os._exit(0)  # its tasks outlive a cancellation


with contextlib.redirect_stdout(sys.stderr):
    asyncio.run(main())
