"""Runs the scenarios on standard input through browser-use, with a scripted model."""

import asyncio
import json
import re
import sys
from typing import Any

from browser_use import Agent, Browser
from browser_use.llm.views import ChatInvokeCompletion

Call = dict[str, str]


class ScriptedModel:
    """Answers at once with all of a page's calls, by the indexes in its prompt."""

    model = name = model_name = provider = "scripted"
    _verified_api_keys = True

    def __init__(self, pages: list[list[Call]]) -> None:
        self.pages = list(pages)

    async def ainvoke(self, messages: list[Any], output_format: Any = None, **_: Any) -> Any:
        prompt = messages[-1].text
        actions: list[dict[str, Any]] = [{"done": {"text": "done", "success": True}}]
        if self.pages:
            actions = [action(call, prompt) for call in self.pages.pop(0)]
        reply = output_format.model_validate({"memory": "", "action": actions})
        return ChatInvokeCompletion(completion=reply, usage=None)


def action(call: Call, prompt: str) -> dict[str, Any]:
    found = re.search(r"\[(\d+)\]<(?:input[^>]*aria-label=|button[^>]*>\s*)" + call["name"], prompt)
    if not found:
        raise LookupError(f"{call['name']} is not in the prompt")
    if call["text"]:
        return {"input": {"index": int(found[1]), "text": call["text"]}}
    return {"click": {"index": int(found[1])}}


async def main() -> None:
    browser = Browser(
        executable_path=sys.argv[1],
        headless=True,
        chromium_sandbox=False,
        enable_default_extensions=False,
        keep_alive=True,
    )
    try:
        for scenario in json.load(sys.stdin):
            await Agent(
                task="Fill in the order.",
                llm=ScriptedModel(scenario["pages"]),
                browser=browser,
                initial_actions=[{"navigate": {"url": scenario["url"]}}],
                max_actions_per_step=50,
                use_vision=False,
                use_judge=False,
                flash_mode=True,
            ).run()
    finally:
        await browser.kill()


asyncio.run(main())
