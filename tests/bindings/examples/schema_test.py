"""The manifest fits the JSON Schema that is published beside it, and the schema describes all of it."""

import copy
import json
import os
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator as Validator

DATA = Path(os.environ["CAPI_BUILD"], "share/torch_capi")
MANIFEST = json.loads((DATA / "manifest.json").read_bytes())
SCHEMA = json.loads((DATA / "manifest.schema.json").read_bytes())


def closed(schema):
    """The same schema, but refusing any field that it does not name."""
    if not isinstance(schema, dict):
        return schema
    result = {key: closed(value) for key, value in schema.items()}
    return result | {"additionalProperties": False} if "required" in schema and "properties" in schema else result


class Schema(unittest.TestCase):
    def test_the_manifest_is_valid_and_has_no_field_that_the_schema_lacks(self):
        Validator.check_schema(SCHEMA)
        Validator(closed(SCHEMA)).validate(MANIFEST)

    def test_it_refuses_a_damaged_manifest_and_allows_a_new_field(self):
        sort = next(function for function in MANIFEST["functions"] if function["name"] == "sort_tlb")
        for is_valid, change in [
            (True, lambda function: function.update(novelty=1)),
            (False, lambda function: function.pop("python")),
            (False, lambda function: function["python"].update(rank=-1)),
            (False, lambda function: function["params"][0].pop("type")),
            (False, lambda function: function["params"][1].update(keyword_only="yes")),
        ]:
            change(function := copy.deepcopy(sort))
            self.assertEqual(Validator(SCHEMA).is_valid(MANIFEST | {"functions": [function]}), is_valid, function)

    def test_each_type_and_enum_that_is_named_is_described(self):
        for function in MANIFEST["functions"]:
            for item in function["params"] + function["omitted"] + function["results"]:
                self.assertIn(item["type"], MANIFEST["types"])
                self.assertTrue("enum" not in item or item["enum"] in MANIFEST["enums"], item)


if __name__ == "__main__":
    unittest.main()
