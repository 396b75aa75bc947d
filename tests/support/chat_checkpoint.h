#pragma once

#include "core/store/runs.h"
#include "core/store/workspace.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {

/// The tiny GPT-2 with the special tokens <|turn|> (12) and <|end|> (13). Its template writes a message as
/// "<|turn|>#MESSAGE<|end|>", with a line break for "#" in a system prompt, and ends with "<|turn|>".
TinyCheckpoint tinyChatModel();

/// Imports tinyChatModel() as "tiny-instruct", and the same network without a template as "tiny".
void importChatModels(Workspace& workspace, const Scratch& scratch);

}  // namespace lexiscope::test
