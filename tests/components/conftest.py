import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from rasa_sdk import Tracker


@pytest.fixture
def action_server():
    """Answers every action by setting the slot `ticket`, and keeps each call's name and tracker."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.actions.append(call["next_action"])
            server.trackers.append(Tracker.from_dict(call["tracker"]))
            self.send_response(server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"events": server.events, "responses": []}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.actions, server.trackers, server.status = [], [], 200
        server.events = [{"event": "slot", "name": "ticket", "value": 7}]
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
