#include "core/text/sequence_tasks.h"

#include <algorithm>

#include "core/base/strings.h"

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

std::string repeatedLines(size_t count, uint64_t seed) {
    std::vector<std::string> syllables;
    for (const char consonant : std::string_view("bdfgklmnprstvz")) {
        for (const char vowel : std::string_view("aeiou")) syllables.push_back({consonant, vowel});
    }
    Random random(seed);
    std::string text;
    for (size_t i = 0; i < count; ++i) {
        random.shuffle(syllables);
        constexpr size_t longestLine = 31;
        std::vector<std::vector<std::string>> phrases;
        for (auto next = syllables.begin(); phrases.size() < 3; next += std::ssize(phrases.back()))
            phrases.emplace_back(next, next + 2 + random.below(4));
        std::vector<std::string> line;
        for (int round = 0; round < 3; ++round) {
            for (const std::vector<std::string>& phrase : phrases)
                line.insert(line.end(), phrase.begin(), phrase.end());
            random.shuffle(phrases);
        }
        line.resize(std::min(line.size(), longestLine));
        text.append(join(line, " ")).append("\n");
    }
    return text;
}

}  // namespace lexiscope
