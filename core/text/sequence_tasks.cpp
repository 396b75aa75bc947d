#include "core/text/sequence_tasks.h"

#include <algorithm>

namespace lexiscope {

SequenceExample::SequenceExample(std::string_view task, size_t length, Random& random) {
    for (size_t i = 0; i < length; ++i)
        answer.append(i > 0 ? 1 : 0, ' ').push_back(static_cast<char>('a' + random.below(26)));
    question = answer + " =";
    if (task == "reverse") std::ranges::reverse(answer);
}

std::string sequenceLines(std::string_view task, size_t count, uint64_t seed) {
    Random random(seed);
    std::string text;
    for (size_t i = 0; i < count; ++i) {
        const SequenceExample example(task, 1 + random.below(SequenceExample::longestTrained), random);
        text.append(example.question).append(" ").append(example.answer).append("\n");
    }
    return text;
}

}  // namespace lexiscope
