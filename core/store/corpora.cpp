#include "core/store/corpora.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/store/starters.h"

namespace lexiscope {
namespace {

StoredCorpus corpusFromRow(const Json& row) {
    return {row.at("id"),
            row.at("name"),
            row.at("source"),
            row.at("hash"),
            row.at("file"),
            row.at("bytes"),
            jsonColumn(row, "text_defaults")};
}

std::optional<StoredCorpus> sameCorpus(Workspace& workspace, const StoredCorpus& corpus) {
    const auto rows =
        workspace.database().query("SELECT * FROM corpora WHERE hash = ? AND name = ? AND text_defaults = ?",
                                   {corpus.hash, corpus.name, corpus.textDefaults});
    return rows.empty() ? std::nullopt : std::optional(corpusFromRow(rows.front()));
}

}  // namespace

StoredCorpus storeCorpus(Workspace& workspace, const Corpus& corpus) {
    StoredCorpus stored{"", corpus.name,        corpus.source,      contentHash(corpus.text),
                        "", corpus.text.size(), corpus.textDefaults};
    if (const auto same = sameCorpus(workspace, stored); same && exists(workspace.file(same->file))) return *same;

    StagedFile staged(workspace, ".txt.zst", [&](const auto& write) { write(corpus.text); });
    workspace.database().transaction([&] {
        stored.file = staged.publish();
        stored = insertCorpus(workspace, stored);
    });
    return stored;
}

StoredCorpus storeTypedCorpus(Workspace& workspace, const std::string& name, std::string_view lines,
                              const std::string& edited) {
    Database& database = workspace.database();
    StoredCorpus stored = storeCorpus(workspace, pastedCorpus(requireName(name), lines));
    const std::vector<StoredCorpus> all = listCorpora(workspace);
    for (size_t version = 1; const StoredCorpus& other : all) {
        if (other.id == stored.id || !other.isTyped()) continue;
        if (other.id == edited && database.query("SELECT 1 FROM run_corpora WHERE corpus = ?", {edited}).empty()) {
            deleteCorpus(workspace, other);
        } else if (other.name == stored.name) {
            const auto earlier = [&] { return fmt::format("{} (version {})", other.name, version); };
            while (std::ranges::count(all, earlier(), &StoredCorpus::name) > 0) ++version;
            database.query("UPDATE corpora SET name = ? WHERE id = ?", {earlier(), other.id});
            ++version;
        }
    }
    return stored;
}

StoredCorpus insertCorpus(Workspace& workspace, StoredCorpus corpus) {
    if (const auto same = sameCorpus(workspace, corpus)) return *same;
    if (!isId(corpus.id) || !workspace.database().query("SELECT 1 FROM corpora WHERE id = ?", {corpus.id}).empty())
        corpus.id = newId();
    workspace.database().query(
        "INSERT INTO corpora (id, name, source, hash, file, bytes, text_defaults, created) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {corpus.id, corpus.name, corpus.source, corpus.hash, corpus.file, corpus.bytes, corpus.textDefaults,
         timestamp()});
    return corpus;
}

std::vector<StoredCorpus> listCorpora(Workspace& workspace) {
    std::vector<StoredCorpus> corpora;
    for (const Json& row : workspace.database().query("SELECT * FROM corpora ORDER BY created DESC, rowid DESC"))
        corpora.push_back(corpusFromRow(row));
    return corpora;
}

StoredCorpus findCorpus(Workspace& workspace, const std::string& reference) {
    if (reference.starts_with(starterPrefix)) return starterCorpus(reference);
    return corpusFromRow(workspace.findRow("corpora", "corpus", reference));
}

Corpus loadCorpus(Workspace& workspace, const StoredCorpus& stored, const Progress& progress) {
    Corpus corpus{.name = stored.name, .source = stored.source, .textDefaults = stored.textDefaults};
    if (stored.id.starts_with(starterPrefix))
        throw Error("A starter model comes without its data, and this needs {}.", inQuotes(stored.name));
    if (!exists(workspace.file(stored.file)))
        throw Error("The workspace's copy of {} is missing: {}. Add the same text again to mend it.",
                    inQuotes(stored.name), workspace.file(stored.file).string());
    InputFile file(workspace.file(stored.file));
    corpus.text.reserve(std::min<uint64_t>(stored.bytes, UINT32_MAX));
    for (std::string block; file.readSome(block); block.clear()) {
        corpus.text += block;
        progress.step("Reading", file.fractionRead());
    }
    if (corpus.text.size() != stored.bytes)
        throw Error("The workspace's copy of {} is damaged: {}.", inQuotes(stored.name), file.name());
    return corpus;
}

void deleteCorpus(Workspace& workspace, const StoredCorpus& stored) {
    Database& database = workspace.database();
    database.transaction([&] {
        std::vector<std::string> users;
        for (const Json& row : database.query(
                 "SELECT name FROM runs WHERE id IN (SELECT run FROM run_corpora WHERE corpus = ?)", {stored.id})) {
            users.push_back(inQuotes(row.at("name").get<std::string>()));
        }
        if (!users.empty())
            throw Error("{} is used by {}. Delete those runs first.", inQuotes(stored.name), listSome(users));
        database.query("DELETE FROM corpora WHERE id = ?", {stored.id});
    });
    workspace.releaseFiles({stored.file});
}

}  // namespace lexiscope
