"""Prints LangGraph's microseconds a step on the four-node cycle."""

import sqlite3
import statistics
import sys
import time
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    n: int


def count(state: State) -> State:
    return {"n": state["n"] + 1}


def main(mode: str, steps: int, folder: str) -> None:
    builder = StateGraph(State)
    for before, name in zip([START, "a", "b", "c"], "abcd"):
        builder.add_node(name, count)
        builder.add_edge(before, name)
    builder.add_conditional_edges("d", lambda state: "a" if state["n"] < steps else END)
    database = sqlite3.connect(f"{folder}/langgraph.db", check_same_thread=False)
    saver = {"no store": None, "memory": InMemorySaver(), "SQLite": SqliteSaver(database)}[mode]
    graph = builder.compile(checkpointer=saver)
    # Like graphrun, it is to store each step before it takes the next.
    options = {"durability": "sync"} if saver else {}
    times = []
    for run in range(5):
        config = {"recursion_limit": 2 * steps, "configurable": {"thread_id": str(run)}}
        started = time.perf_counter()
        if graph.invoke({"n": 0}, config, **options)["n"] != steps:
            raise RuntimeError("the run stopped early")
        times.append(time.perf_counter() - started)
    print(statistics.median(times) / steps * 1e6)


main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
