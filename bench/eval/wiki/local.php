<?php
$conf['title'] = 'Team wiki';
$conf['savedir'] = __DIR__;
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['passcrypt'] = 'sha1';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['disableactions'] = 'register,resendpwd';
