"""Deletes a conversation from one of Rasa's tracker stores, which Rasa itself cannot do.

Each function returns whether the store had the conversation. None of them imports Rasa.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from rasa_ssa.common.database_urls import database_url, server_engine
from rasa_ssa.common.errors import SsaError
from rasa_ssa.project.yaml_files import read_yaml

_CONNECT_SECONDS = 5


def erase_in_sql(engine: sa.engine.Engine, sender: str, *, rewrite: bool = True) -> bool:
    with engine.begin() as connection:
        found = connection.execute(
            sa.text("DELETE FROM events WHERE sender_id = :id"), {"id": sender}
        ).rowcount
    if rewrite and engine.name == "sqlite":  # Rasa's file keeps deleted rows until it is rewritten
        with engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
    return bool(found)


def erase_in_redis(client: Any, key_prefix: str, sender: str) -> bool:
    return bool(client.delete(key_prefix + sender))


def erase_in_mongo(collection: Any, sender: str) -> bool:
    return bool(collection.delete_many({"sender_id": sender}).deleted_count)


def erase_by_endpoints(endpoints: Path, sender: str) -> bool:
    """Erase in the store that an endpoints.yml names. Only a running Rasa can reach any other kind.

    Raises:
        SsaError: The store is unreachable, or refused.
    """
    written = (read_yaml(endpoints).get("tracker_store") or {}) if endpoints.exists() else {}
    options = {
        name: os.path.expandvars(one) if isinstance(one, str) else one for name, one in written.items()
    }
    kind = str(options.get("type")).lower()
    try:
        if kind == "sql":
            return _from_sql_options(options, endpoints.parent, sender)
        if kind == "redis":
            return _from_redis_options(options, sender)
        return kind == "mongod" and _from_mongo_options(options, sender)
    except Exception as error:  # only its type, because a driver's message can quote a password
        raise SsaError(f"the {kind} store in {endpoints} failed with {type(error).__name__}") from None


def _from_sql_options(options: Mapping[str, Any], folder: Path, sender: str) -> bool:
    address, name = str(options.get("url") or ""), str(options.get("db", "rasa.db"))
    if "://" in address:
        url = database_url(address)
    else:
        host, _, port_in_address = address.partition(":")
        port = port_in_address or options.get("port")
        login = (options.get("username"), options.get("password") and str(options["password"]))
        place = (host or None, port and int(port), name, options.get("query") or {})
        url = sa.engine.URL.create(options.get("dialect", "sqlite"), *login, *place)
    if url is None:
        raise ValueError("not a database's URL")
    if url.get_backend_name() == "sqlite":
        if not (folder / url.database).exists():
            return False
        url = url.set(database=str(folder / url.database))
    elif schema := os.environ.get("POSTGRESQL_SCHEMA"):  # as Rasa reads it
        url = url.update_query_dict({"options": f"-csearch_path={schema}"})
    return erase_in_sql(server_engine(url, _CONNECT_SECONDS, poolclass=sa.pool.NullPool), sender)


def _from_redis_options(options: Mapping[str, Any], sender: str) -> bool:
    import redis

    passed = ("port", "db", "username", "password", "ssl_keyfile", "ssl_certfile", "ssl_ca_certs")
    login = {name: options[name] for name in passed if options.get(name) is not None}
    host, ssl = options.get("url") or "localhost", bool(options.get("use_ssl"))
    prefix = options.get("key_prefix")
    prefix = f"{prefix}:" if isinstance(prefix, str) and prefix.isalnum() else ""  # Rasa ignores any other
    with closing(redis.Redis(host, ssl=ssl, socket_timeout=_CONNECT_SECONDS, **login)) as client:
        return erase_in_redis(client, f"{prefix}tracker:", sender)


def _from_mongo_options(options: Mapping[str, Any], sender: str) -> bool:
    from pymongo import MongoClient

    login = {"username": options.get("username"), "password": options.get("password")}
    login |= {"authSource": options.get("auth_source", "admin"), "timeoutMS": _CONNECT_SECONDS * 1000}
    with closing(MongoClient(options.get("url"), **login)) as client:
        return erase_in_mongo(
            client[options.get("db", "rasa")][options.get("collection", "conversations")], sender
        )
