"""A drawn map as Overpass would send it."""

from xml.etree import ElementTree


def overpass_reply(path):
    elements = []
    for item in ElementTree.parse(path).getroot():
        element = {"type": item.tag, "id": int(item.get("id"))}
        if item.tag == "node":
            element |= {"lat": float(item.get("lat")), "lon": float(item.get("lon"))}
        elif item.tag == "way":
            element["nodes"] = [int(node.get("ref")) for node in item.iter("nd")]
        else:
            element["members"] = [member.attrib | {"ref": int(member.get("ref"))} for member in item.iter("member")]
        if tags := {tag.get("k"): tag.get("v") for tag in item.iter("tag")}:
            element["tags"] = tags
        elements.append(element)
    return {"version": 0.6, "osm3s": {"timestamp_osm_base": "2026-03-04T05:06:07Z"}, "elements": elements}
