#include "tests/support/samples.h"

#include <archive.h>
#include <archive_entry.h>
#include <QStringEncoder>

#include "core/base/random.h"
#include "core/models/catalogue.h"

namespace lexiscope::test {

std::string topicText(size_t sentences, uint64_t seed) {
    const Strings topics{"fruit", "metal", "river", "tool"};
    Random random(seed);
    std::string text;
    for (size_t sentence = 0; sentence < sentences; ++sentence) {
        const std::string& topic = topics[random.below(topics.size())];
        for (int i = 0; i < 8; ++i) text += fmt::format("{}{}{}", topic, random.below(10), i < 7 ? " " : "\n");
    }
    return text;
}

std::shared_ptr<DenseVectors> vectorsOf(const std::vector<std::pair<std::string, Vector>>& rows) {
    Vocabulary vocabulary;
    Vector values;
    for (const auto& [word, vector] : rows) {
        vocabulary.words.add(word);
        values.insert(values.end(), vector.begin(), vector.end());
    }
    return std::make_shared<DenseVectors>(DenseVectors::store(vocabulary, values, rows.front().second.size()),
                                          std::nullopt);
}

Tensors randomWeights(size_t words, size_t dimension, uint64_t seed) {
    Vocabulary vocabulary;
    for (size_t i = 0; i < words; ++i) vocabulary.words.add(fmt::format("w{}", i));
    Random random(seed);
    Vector values(words * dimension);
    for (float& value : values) value = random.uniform() - 0.5F;
    return DenseVectors::store(vocabulary, std::move(values), dimension);
}

Strings savedVariants(const std::string& text) {
    const QString windows = qString(text).replace('\n', "\r\n");
    Strings variants{text, windows.toStdString(), qString(text).replace('\n', '\r').toStdString(),
                     text.substr(0, text.size() - 1), text + "\n\n"};
    for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
        variants.push_back(
            QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(windows)).toStdString());
    }
    return variants;
}

std::string zipOf(const std::vector<std::pair<std::string, std::string>>& members) {
    std::string bytes(size_t{1} << 16, '\0');
    size_t used = 0;
    archive* zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_memory(zip, bytes.data(), bytes.size(), &used);
    for (const auto& [name, contents] : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(zip, entry);
        archive_write_data(zip, contents.data(), contents.size());
        archive_entry_free(entry);
    }
    archive_write_free(zip);
    return bytes.substr(0, used);
}

RunRequest Lab::request(const Json& settings, const std::string& model) const {
    RunRequest asked{
        .model = model,
        .sources = {{"train", corpus.string()}},
        .settings = {{"dim", 16}, {"hidden", 24}, {"epochs", 3}, {"threads", 1}, {"shards", 1}, {"sample", 0}}};
    if (model == "tfidf") asked.settings["documents"] = "line";
    if (std::ranges::count(familyNamed(model).declaration, "optimizer", &Setting::name) > 0)
        asked.settings["lr"] = 0.02;
    asked.settings = declaredAmong(familyNamed(model).declaration, asked.settings);
    if (!settings.is_null()) asked.settings.update(settings);
    return asked;
}

Run Lab::train(const RunRequest& asked, const TrainingWatcher& watcher) {
    return trainPlannedRun(workspace, planRun(workspace.folder(), asked), watcher);
}

Run Lab::trainOn(const std::string& text, const std::string& model, const Json& settings) {
    RunRequest asked{
        .model = model, .sources = {{"train", scratch.write("own.txt", text).string()}}, .settings = {{"threads", 1}}};
    asked.settings.update(settings);
    return train(asked);
}

size_t Lab::fileCount() const {
    if (!exists(workspace.folder() / "files")) return 0;
    return std::ranges::count_if(std::filesystem::recursive_directory_iterator(workspace.folder() / "files"),
                                 [](const auto& entry) { return entry.is_regular_file(); });
}

}  // namespace lexiscope::test
