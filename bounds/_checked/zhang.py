RECORD: dict[tuple[str, str], list[tuple[str, str, str, str]]] = {}
