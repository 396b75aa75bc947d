#include "tests/support/tasks.h"

#include <fmt/ranges.h>

#include "core/base/random.h"
#include "core/models/catalogue.h"
#include "core/store/metrics.h"

namespace lexiscope::test {

std::string previousTopics(size_t sentences, uint64_t seed) {
    const Strings topics{"fruit", "metal", "river", "tool"};
    Random random(seed);
    std::string text;
    for (size_t sentence = 0; sentence < sentences; ++sentence) {
        std::string before = "none";
        for (size_t left = 3 + random.below(5); left > 0; --left) {
            const std::string& topic = topics[random.below(topics.size())];
            text += fmt::format("{}{} {}\n", topic, random.below(10), std::exchange(before, topic));
        }
        text += '\n';
    }
    return text;
}

std::string labelledTopics(size_t sentences, uint64_t seed) {
    const std::string plain = topicText(sentences, seed);
    std::string text = "text\tlabel\n";
    for (const std::string_view line : split(trimmed(plain), '\n'))
        text += fmt::format("{}\t{}\n", line, line.substr(0, line.find(' ') - 1));
    return text;
}

std::string mirroredPairs(size_t sentences, uint64_t seed) {
    Random random(seed);
    std::string text;
    for (size_t sentence = 0; sentence < sentences; ++sentence) {
        std::vector<int> numbers{0, 1, 2, 3, 4, 5, 6, 7};
        random.shuffle(numbers);
        numbers.resize(3 + random.below(3));
        text += fmt::format("q{}\tz{}\n", fmt::join(numbers, " q"), fmt::join(numbers.rbegin(), numbers.rend(), " z"));
    }
    return text;
}

std::string topicPairs(size_t pairs) {
    const std::string plain = topicText(pairs);
    std::string text = "text1\ttext2\n";
    for (const std::string_view line : split(trimmed(plain), '\n')) {
        const std::vector<std::string_view> words = split(line, ' ');
        text += fmt::format("{}\t{}\n", words[0], words[1]);
    }
    return text;
}

Dataset datasetOf(const std::string& name, const std::string& text, const Json& given) {
    const Scratch scratch;
    return TaskFile(readCorpus(scratch.write(name, text)), given, given.contains("translations")).task();
}

RunRequest TaskLab::on(const std::string& model, const Json& settings, const std::string& examples) const {
    const Family::Data kind = familyNamed(model).learnsFrom;
    const bool translates = kind == Family::Data::Translations;
    const bool paraphrases = kind == Family::Data::Paraphrases;
    const std::string text = !examples.empty() ? examples
                             : translates      ? mirroredPairs(1000)
                             : paraphrases     ? topicPairs(2000)
                                               : previousTopics(600);
    RunRequest asked = request(settings, model);
    asked.sources["train"] = scratch.write(fmt::format("task-{:x}.txt", stableHash(text)), text).string();
    if (!translates && !paraphrases) asked.parents["base"] = base.id;
    return asked;
}

double TaskLab::last(const Run& run, const std::string& metric) {
    return loadMetrics(workspace, run.id).at(metric).back().value;
}

Run TuningLab::base(const std::string& model) {
    const std::vector<Run> runs = listRuns(workspace);
    if (const auto made = std::ranges::find(runs, model, &Run::name); made != runs.end()) return *made;
    return train(request({{"steps", 150},
                          {"epochs", 0},
                          {"batch", 16},
                          {"context", 24},
                          {"lr", 0.01},
                          {"validations", 1},
                          {"snapshots", 1}},
                         model));
}

RunRequest TuningLab::on(const std::string& baseModel, const std::string& examples, const Json& settings) {
    RunRequest asked{
        .model = baseModel == "awd-lstm" ? "ulmfit" : "finetune",
        .sources = {{"train", scratch.write(fmt::format("task-{:x}.txt", stableHash(examples)), examples).string()}},
        .settings = {{"threads", 1}, {"validations", 2}},
        .parents = {{"base", base(baseModel).id}}};
    asked.settings.update(settings);
    return asked;
}

}  // namespace lexiscope::test
