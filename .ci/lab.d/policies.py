#!/usr/bin/python3 -I
"""A stand-in for a network plugin. It enforces the NetworkPolicies of one namespace that deny all, with the kernel's firewall.

It runs in the node's directory. Argument: the namespace.
"""

import json
import ssl
import subprocess
import sys
import urllib.request

with open("tokens.csv", encoding="ascii") as tokens:
    TOKEN = tokens.readline().split(",")[0]
TLS = ssl.create_default_context(cafile="api/apiserver.crt")
POLICIES = f"/apis/networking.k8s.io/v1/namespaces/{sys.argv[1]}/networkpolicies"
PODS = f"/api/v1/namespaces/{sys.argv[1]}/pods"


def get(path):
    request = urllib.request.Request("https://localhost:6443" + path, headers={"Authorization": "Bearer " + TOKEN})
    return urllib.request.urlopen(request, context=TLS)


def enforce():
    selectors = [
        policy["spec"]["podSelector"].get("matchLabels", {}).items()
        for policy in json.load(get(POLICIES))["items"]
        if "Egress" in policy["spec"]["policyTypes"] and not policy["spec"].get("egress")
    ]
    rules = [
        f"-A POLICIES -s {pod['status']['podIP']} -j DROP"
        for pod in json.load(get(PODS))["items"]
        if "podIP" in pod["status"] and any(wanted <= pod["metadata"].get("labels", {}).items() for wanted in selectors)
    ]
    table = "\n".join(["*filter", ":POLICIES - [0:0]", *rules, "COMMIT", ""])
    subprocess.run(["iptables-restore", "--noflush", "--wait"], input=table, text=True, check=True)


enforce()
for chain in ("INPUT", "FORWARD"):
    subprocess.run(["iptables", "--wait", "-I", chain, "-i", "kube0", "-j", "POLICIES"], check=True)
while True:
    for _event in get(POLICIES + "?watch=true"):
        enforce()
