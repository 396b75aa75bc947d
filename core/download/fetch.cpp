#include "core/download/fetch.h"

#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QTimer>

#include "core/base/file_lock.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Returns the URL without its password or query, either of which may be a secret.
std::string shownAddress(const RemoteFile& remote) {
    return QUrl(qString(remote.url)).toString(QUrl::RemoveQuery | QUrl::RemoveUserInfo).toStdString();
}

/// Appends the rest of the remote file to `part`.
void transfer(const RemoteFile& remote, QFile& part, const Progress& progress) {
    QNetworkRequest request(QUrl(qString(remote.url)));
    request.setTransferTimeout(30000);
    request.setRawHeader("Accept-Encoding", "identity");  // Ranges and checksums refer to the unencoded file.
    if (part.size() > 0) request.setRawHeader("Range", QString("bytes=%1-").arg(part.size()).toLatin1());
    if (!remote.authorization.empty()) {
        request.setRawHeader("Authorization", QByteArray::fromStdString(remote.authorization));
        request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::SameOriginRedirectPolicy);
    }
    QNetworkProxyFactory::setUseSystemConfiguration(true);
    QNetworkAccessManager network;
    const std::unique_ptr<QNetworkReply> reply(network.get(request));
    const auto status = [&] { return reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(); };

    bool first = true;
    QObject::connect(reply.get(), &QNetworkReply::readyRead, reply.get(), [&] {
        const QByteArray bytes = reply->readAll();
        if (status() != 200 && status() != 206) return;
        if (std::exchange(first, false) && status() == 200) part.resize(0);  // the server ignored the range
        if (part.write(bytes) != bytes.size()) reply->abort();
    });
    awaitReply(*reply, progress, [&] {
        progress.onReport("Downloading",
                          std::min(1.0, static_cast<double>(part.size()) / static_cast<double>(remote.bytes + 1)));
    });

    if (!part.flush() || part.error() != QFile::NoError)
        throw Error("{} cannot be written: {}.", part.fileName().toStdString(), part.errorString().toStdString());
    const std::string address = shownAddress(remote);
    constexpr int nothingLeftToSend = 416;
    if (reply->error() == QNetworkReply::NoError || status() == nothingLeftToSend) return;
    if (status() >= 400)
        throw Error("{} answered with HTTP status {}. If you have the file, open it instead.", address, status());
    if (status() != 0)
        throw Error("The connection broke after {} of {}. Try again, and the download goes on from there.",
                    formatBytes(part.size()), address);
    throw Error("{} cannot be reached ({}). You may be offline. If you have the file, open it instead.", address,
                reply->errorString().toStdString());
}

}  // namespace

void awaitReply(QNetworkReply& reply, const Progress& progress, const std::function<void()>& tick) {
    QEventLoop loop;
    QTimer ticker;
    QObject::connect(&ticker, &QTimer::timeout, &loop, [&] {
        tick();
        if (progress.stopRequested()) reply.abort();
    });
    ticker.start(50);
    QObject::connect(&reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    loop.exec();
    if (progress.stopRequested()) throw Cancelled();
}

bool hasChecksum(const Path& path, const RemoteFile& remote) {
    QFile file(path);
    QCryptographicHash hash(remote.algorithm);
    hash.addData(QByteArrayView(remote.checksumPrefix));
    return file.open(QIODevice::ReadOnly) && hash.addData(&file) &&
           hash.result().toHex().toStdString() == remote.checksum;
}

uint64_t bytesToFetch(const Path& target, uint64_t bytes) {
    if (exists(target)) return 0;
    const Path partial = target.string() + ".part";
    return bytes - (is_regular_file(partial) ? std::min<uint64_t>(bytes, file_size(partial)) : 0);
}

void fetchFile(const RemoteFile& remote, const Path& target, const Progress& progress, const Path& lock) {
    if (hasChecksum(target, remote)) return;
    createFolder(target.parent_path());
    FileLock turn(lock.empty() ? Path(target.string() + ".lock") : lock);
    while (!turn.take(FileLock::Mode::Exclusive, 100)) progress.step("Waiting for another download of this file", 0);
    if (hasChecksum(target, remote)) return;
    const Path partial = target.string() + ".part";
    QFile part(partial);
    if (!part.open(QIODevice::Append))
        throw Error("{} cannot be written: {}.", partial.string(), part.errorString().toStdString());
    transfer(remote, part, progress);
    part.close();  // Windows cannot rename a file that is open.
    if (!hasChecksum(partial, remote)) {
        part.remove();
        throw Error(
            "{} arrived with the wrong checksum, and was deleted. It was damaged on the way or has changed; try again.",
            shownAddress(remote));
    }
    std::filesystem::rename(partial, target);
}

}  // namespace lexiscope
