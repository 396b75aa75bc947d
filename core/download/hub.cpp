#include "core/download/hub.h"

#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/download/fetch.h"
#include "core/formats/checkpoint_memory.h"
#include "core/models/hf/adapter.h"
#include "core/platform/files.h"

namespace lexiscope {
namespace {

/// The hub's response to a HEAD request for one file.
struct FileMetadata {
    int status = 0;  ///< The HTTP status, or 0 if the hub was not reached.
    std::string problem;
    std::string commit;
    std::string tag;
    uint64_t bytes = 0;
    QUrl url;
};

/// Commits and ETags become file names in the cache, so they must be plain hexadecimal hashes.
bool isHash(const std::string& text) {
    return (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Returns the checksum that a blob's name stands for: SHA-256 for a large file, or else Git's SHA-1.
RemoteFile describedBy(const std::string& tag, uint64_t bytes) {
    const bool large = tag.size() == 64;
    return {"", bytes, large ? QCryptographicHash::Sha256 : QCryptographicHash::Sha1, tag,
            large ? "" : fmt::format("blob {}{}", bytes, '\0')};
}

/// Writes a file that only saves later requests. Failure, as in a read-only cache, is ignored.
void noteInCache(const Path& file, const std::string& contents) {
    try {
        createFolder(file.parent_path());
        writeFile(file, contents);
    } catch (const Error&) {
        return;
    }
}

class HubModel {
public:
    HubModel(std::string repository, std::string revision, const Progress& progress)
        : repository_(std::move(repository)),
          revision_(std::move(revision)),
          cache_(repository_),
          progress_(progress) {}

    /// Throws if the model is not supported, which is thus known before any large file is downloaded.
    Footprint footprint() {
        resolveRevision();
        for (const char* file : {"sentence_bert_config.json", "modules.json"}) fetch(file);
        if (const auto pooling = poolingFileOf(folder())) {
            for (const char* file : {pooling->c_str(), "config_sentence_transformers.json", "tokenizer_config.json"})
                fetch(file);
        }
        const Json config = readCheckpointConfig(folder());
        const neural::HfAdapter checked(config);
        uint64_t whole = 0;
        uint64_t missing = 0;
        for (const WeightFile& file : weights_ = listWeights()) {
            whole += file.bytes;
            missing += file.missing;
        }
        return {repository_, CheckpointSizes::of(config, whole).memory(), missing, missing,
                cache_.blob({}).parent_path()};
    }

    HubVersion download() {
        footprint().require();
        for (const char* file : {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json",
                                 "chat_template.jinja", "generation_config.json"})
            fetch(file);
        if (!fetch("tokenizer.json") && !fetch("vocab.txt") && fetch("vocab.json")) fetch("merges.txt");
        for (const WeightFile& file : weights_) {
            if (!fetch(file.name)) throw lackOf(file.name);
        }
        if (cachedCommit() != commit_) noteInCache(cache_.reference(revision_), commit_);
        return {repository_, commit_};
    }

    /// Returns the reason why the hub was unavailable, or an empty string.
    const std::string& outage() const { return outage_; }

private:
    struct WeightFile {
        std::string name;
        uint64_t bytes;
        uint64_t missing;  ///< The bytes that are not in the cache yet.
    };

    Path folder() const { return cache_.snapshot(commit_); }

    std::string cachedCommit() const {
        QFile reference(cache_.reference(revision_));
        return reference.open(QIODevice::ReadOnly) ? reference.readAll().trimmed().toStdString() : revision_;
    }

    bool hasWeights() const {
        return exists(folder() / "model.safetensors") || exists(folder() / "model.safetensors.index.json");
    }

    /// Finds the commit and fetches its config.json. The cache is used for a pinned commit or if the hub fails.
    void resolveRevision() {
        commit_ = cachedCommit();
        const bool cached = isHash(commit_) && isIntact(folder() / "config.json");
        if (!offlineVariable().empty()) outage_ = offlineVariable() + " is set";
        if (cached && (commit_ == revision_ || !outage_.empty())) return;
        if (!outage_.empty()) throw notCached();
        const FileMetadata config = fetchMetadata("config.json", revision_);
        if (config.status == 0 || config.status >= 400) {
            const bool definite = config.problem == "RevisionNotFound" || config.problem == "EntryNotFound";
            if (config.status != 0 && (!cached || definite)) throw refusal(config, "config.json");
            outage_ = describeFailure(config);
            if (!cached) throw notCached();
            return;
        }
        commit_ = config.commit;
        store("config.json", config);
    }

    std::string describeFailure(const FileMetadata& metadata) const {
        const std::string host = endpoint_.host().toStdString();
        return metadata.status == 0 ? fmt::format("{} cannot be reached ({})", host, metadata.problem)
                                    : fmt::format("{} answered with HTTP status {}", host, metadata.status);
    }

    Error notCached() const {
        return Error("{}, and {} is not in the cache. If you have its files, import their folder.", outage_,
                     repository_);
    }

    Error lackOf(const std::string& weights) const {
        return outage_.empty() ? Error("{} lacks {}, which is part of its weights.", repository_, weights)
                               : notCached();
    }

    /// Returns nothing if the model has no such file.
    std::optional<WeightFile> measure(const std::string& file) {
        if (is_regular_file(folder() / file)) return WeightFile{file, file_size(folder() / file), 0};
        const std::optional<FileMetadata> metadata = locate(file);
        if (!metadata) return std::nullopt;
        requireHashes(*metadata);
        // No disk holds this much, and the sum over all shards cannot overflow.
        const uint64_t bytes = std::min(metadata->bytes, uint64_t{1} << 44);
        return WeightFile{file, bytes, bytesToFetch(cache_.blob(metadata->tag), bytes)};
    }

    /// Lists the one file of weights, or else every shard.
    std::vector<WeightFile> listWeights() {
        if (const auto whole = measure("model.safetensors")) return {*whole};
        const std::string index = "model.safetensors.index.json";
        if (!fetch(index)) {
            if (!outage_.empty()) throw notCached();
            if (fetchMetadata("pytorch_model.bin", commit_).status < 400) throw onlyPickled(repository_);
            throw Error("{} has no model.safetensors. Weights in other formats, such as pickles, are never read.",
                        repository_);
        }
        std::vector<WeightFile> shards;
        for (const std::string& shard : shardsOf(folder() / index)) {
            const std::optional<WeightFile> measured = measure(shard);
            if (!measured) throw lackOf(shard);
            shards.push_back(*measured);
        }
        return shards;
    }

    /// Asks the hub about a file. Returns nothing if the model has no such file, or if the hub is unavailable.
    std::optional<FileMetadata> locate(const std::string& file) {
        if (!outage_.empty() || exists(cache_.absence(commit_, file))) return std::nullopt;
        FileMetadata metadata = fetchMetadata(file, commit_);
        if (metadata.status > 0 && metadata.status < 400) return metadata;
        if (metadata.status != 404 && !hasWeights()) throw refusal(metadata, file);
        if (metadata.status != 404) outage_ = describeFailure(metadata);
        if (metadata.problem == "EntryNotFound") noteInCache(cache_.absence(commit_, file), "");
        return std::nullopt;
    }

    /// Returns whether the file is in the cache and, if it is a link to a blob, matches the hash in the blob's name.
    bool isIntact(const Path& file) const {
        if (!exists(file)) return false;
        std::error_code ignored;
        for (const Path& blob : std::filesystem::directory_iterator(cache_.blob("any").parent_path(), ignored)) {
            if (const std::string tag = blob.filename().string(); isHash(tag) && equivalent(blob, file, ignored))
                return hasChecksum(file, describedBy(tag, file_size(file)));
        }
        return true;
    }

    /// Ensures that the file is in the cache. Returns false if the model has no such file.
    bool fetch(const std::string& file) {
        progress_.step("Checking the cache", 0);
        if (isIntact(folder() / file)) return true;
        if (const std::optional<FileMetadata> metadata = locate(file)) {
            store(file, *metadata);
            return true;
        }
        if (exists(folder() / file))
            throw Error("{} is damaged, and cannot be fetched again now: {}.", (folder() / file).string(), outage_);
        return false;
    }

    void requireHashes(const FileMetadata& metadata) const {
        if (!isHash(commit_) || !isHash(metadata.tag))
            throw Error("{} did not answer as a Hugging Face hub does: it gave no commit or checksum.",
                        endpoint_.host().toStdString());
    }

    void store(const std::string& file, const FileMetadata& metadata) const {
        requireHashes(metadata);
        const Path link = folder() / file;
        if (isIntact(link)) return;
        RemoteFile remote = describedBy(metadata.tag, metadata.bytes);
        remote.url = metadata.url.toEncoded().toStdString();
        remote.authorization = authorizationFor(metadata.url);
        fetchFile(remote, cache_.blob(metadata.tag), progress_, cache_.lock(metadata.tag));
        createFolder(link.parent_path());
        std::error_code failure;
        if (const bool isThere = exists(symlink_status(link));
            isThere && !equivalent(link, cache_.blob(metadata.tag), failure))
            remove(link);
        platform::linkFile(cache_.blob(metadata.tag), link, failure);
        // Another download may have created the link in the meantime.
        if (!exists(link)) throw Error("{} cannot be made: {}.", link.string(), failure.message());
    }

    std::string authorizationFor(const QUrl& url) const {
        const bool own = url.scheme() == endpoint_.scheme() && url.authority() == endpoint_.authority();
        return own && !token_.empty() ? "Bearer " + token_ : "";
    }

    FileMetadata fetchMetadata(const std::string& file, const std::string& revision) {
        const auto encoded = [](const std::string& part, const char* kept) {
            return QUrl::toPercentEncoding(qString(part), kept).toStdString();
        };
        QUrl url = QUrl::fromEncoded(QByteArray::fromStdString(
            fmt::format("{}/{}/resolve/{}/{}", endpoint_.toEncoded(QUrl::StripTrailingSlash).toStdString(), repository_,
                        encoded(revision, ""), encoded(file, "/"))));
        // A redirect within the hub is followed. A redirect to another host points at the file and describes it.
        constexpr int mostRedirects = 10;
        for (int redirects = 0;; ++redirects) {
            const std::unique_ptr<QNetworkReply> reply = head(url);
            const QUrl target = reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
            if (!target.isEmpty()) url = url.resolved(target);
            if (!target.isEmpty() && target.isRelative() && redirects < mostRedirects) continue;
            const auto header = [&](const char* name, const char* otherwise) {
                return reply->rawHeader(reply->hasRawHeader(name) ? name : otherwise);
            };
            const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
            return {status,
                    status == 0 ? reply->errorString().toStdString() : reply->rawHeader("X-Error-Code").toStdString(),
                    reply->rawHeader("X-Repo-Commit").toStdString(),
                    header("X-Linked-Etag", "ETag").replace("W/", "").replace('"', "").toStdString(),
                    header("X-Linked-Size", "Content-Length").toULongLong(),
                    url};
        }
    }

    std::unique_ptr<QNetworkReply> head(const QUrl& url) {
        progress_.step("Asking the hub", 0);
        QNetworkRequest request(url);
        request.setTransferTimeout(30000);
        request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
        request.setRawHeader("Accept-Encoding", "identity");
        if (const std::string token = authorizationFor(url); !token.empty())
            request.setRawHeader("Authorization", QByteArray::fromStdString(token));
        QNetworkProxyFactory::setUseSystemConfiguration(true);
        std::unique_ptr<QNetworkReply> reply(network_.head(request));
        awaitReply(*reply, progress_, [] {});
        return reply;
    }

    Error refusal(const FileMetadata& metadata, const std::string& file) const {
        if (metadata.status == 0)
            return Error("The connection broke before {} arrived ({}). Try again to go on from there.", file,
                         metadata.problem);
        if (metadata.problem == "GatedRepo") {
            return Error(
                "{} is gated. Accept its terms on huggingface.co, and put your access token in HF_TOKEN or save it "
                "with hf auth login.",
                repository_);
        }
        if (metadata.problem == "RevisionNotFound")
            return Error("{} has no revision {}.", repository_, inQuotes(revision_));
        if (metadata.problem == "EntryNotFound")
            return Error("{} has no {}, so it is not a model that can be read.", repository_, file);
        if (metadata.status == 401 || metadata.status == 403 || metadata.status == 404) {
            return Error(
                "{} was not found (HTTP status {}). Check its spelling; a private or gated model needs HF_TOKEN.",
                repository_, metadata.status);
        }
        return Error("The hub answered with HTTP status {} for {} of {}. Try again later.", metadata.status, file,
                     repository_);
    }

    std::string repository_;
    std::string revision_;
    HubCache cache_;
    const Progress& progress_;
    QUrl endpoint_{qEnvironmentVariableIsEmpty("HF_ENDPOINT") ? "https://huggingface.co"
                                                              : qEnvironmentVariable("HF_ENDPOINT")};
    QNetworkAccessManager network_;
    std::string token_ = hubToken();
    std::string commit_;
    std::string outage_;
    std::vector<WeightFile> weights_;
};

HubModel hubModelNamed(std::string_view source, const Progress& progress) {
    static const QRegularExpression form(R"(^hf:\s*((?:\w[\w.-]*/)?\w[\w.-]*)/?(?:@((?:\w[\w.-]*/)*\w[\w.-]*))?\s*$)");
    const QRegularExpressionMatch match = form.match(qString(source));
    if (!match.hasMatch())
        throw UsageError("{} is not of the form hf:OWNER/NAME, such as hf:distilbert/distilgpt2.", inQuotes(source));
    return {match.captured(1).toStdString(), match.captured(2).isEmpty() ? "main" : match.captured(2).toStdString(),
            progress};
}

}  // namespace

Footprint hubFootprint(std::string_view source, const Progress& progress) {
    return hubModelNamed(source, progress).footprint();
}

HubVersion downloadFromHub(std::string_view source, const Progress& progress, Warnings* warnings) {
    HubModel model = hubModelNamed(source, progress);
    HubVersion version = model.download();
    if (warnings != nullptr && !model.outage().empty() && offlineVariable().empty())
        warnings->push_back(
            fmt::format("{}, so this is the copy in the cache, which may not be the newest.", model.outage()));
    return version;
}

}  // namespace lexiscope
