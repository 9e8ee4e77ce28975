"""Jobs with known habits, for the runner's tests. A child process imports them from here."""

import os
import time

import psutil

from svmstudio.core.errors import DataError


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def echo(context, value):
    return value


def responsive(context):
    context.report("started")
    while not (context.cancelled() or context.overtaken()):
        time.sleep(0.002)
    return "partial"


def unresponsive(context):
    context.report("started")
    time.sleep(600)


def refuse(context):
    raise DataError("Not like that.")


def die(context, *_):
    os._exit(1)


def divide(context):
    return 1 / 0


def misspell(context):
    return context.no_such_thing
