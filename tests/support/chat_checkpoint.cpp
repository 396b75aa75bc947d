#include "tests/support/chat_checkpoint.h"

#include "core/runs/exchange.h"

namespace lexiscope::test {

TinyCheckpoint tinyChatModel() {
    TinyCheckpoint tiny("gpt2");
    tiny.tokenizerFiles["added_tokens.json"] = R"({"<|turn|>": 12, "<|end|>": 13})";
    tiny.tokenizerFiles["tokenizer_config.json"] = R"({"eos_token": "<|end|>", "added_tokens_decoder": {
        "12": {"content": "<|turn|>", "special": true}, "13": {"content": "<|end|>", "special": true}}})";
    tiny.tokenizerFiles["chat_template.jinja"] =
        "{% for each in messages %}\n"
        "<|turn|>{{ '\\n' if each.role == 'system' else '#' }}{{ each.content | trim }}{{ eos_token }}{% endfor %}\n"
        "{% if add_generation_prompt %}<|turn|>{% endif %}\n";
    return tiny;
}

void importChatModels(Workspace& workspace, const Scratch& scratch) {
    TinyCheckpoint tiny = tinyChatModel();
    importRun(workspace, tiny.write(scratch / "tiny-instruct"));
    tiny.tokenizerFiles.erase("chat_template.jinja");
    importRun(workspace, tiny.write(scratch / "tiny"));
}

}  // namespace lexiscope::test
